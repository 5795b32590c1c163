data <- read.csv(commandArgs(TRUE)[1])
suppressMessages(library(cutpointr))
set.seed(1)
taken <- system.time(suppressMessages(
  cutpointr(data, score, outcome, metric = youden, pos_class = 1, direction = ">=", boot_runs = 1000, silent = TRUE)
))
cat(taken[["elapsed"]])
