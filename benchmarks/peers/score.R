data <- read.csv(commandArgs(TRUE)[1])
suppressMessages({library(riskRegression); library(prodlim); library(survival)})
area <- function(rows) Score(list(rows$score), Hist(days, outcome) ~ 1, rows, times = 365, metrics = "auc", null.model = FALSE)
invisible(area(head(data, 500)))  # the first call loads more packages
cat(system.time(area(data))[["elapsed"]])
