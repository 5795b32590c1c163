data <- read.csv(commandArgs(TRUE)[1])
suppressMessages(library(pROC))
curve <- function(score) roc(data$outcome, score, levels = c(0, 1), direction = "<")
cat(system.time(roc.test(curve(data$score), curve(data$marker), method = "delong", paired = TRUE))[["elapsed"]])
