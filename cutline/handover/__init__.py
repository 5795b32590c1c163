"""A rule as a file that runs without Cutline's data: SQL, a calculator in Excel, or JSON.

study -> PortableRule -> JSON, which the library applies with Cutline's own classes
                      -> Working, which is its logic as expressions -> SQL, or a sheet's formulas
"""
