#include "cli/options.h"

const char program_summary[] = "classification when one class is rare";

const command commands[] = {
    {SEARCH,
     "search",
     "DATA",
     {"DATA"},
     1,
     "find the best model for a table",
     "Searches resamplers, classifiers and their parameters together, fits the best on all rows, "
     "and estimates its score on unseen rows. Ctrl-C returns the best so far.",
     "search transactions.csv --target fraud --model fraud.cim"},
    {EVALUATE,
     "evaluate",
     "DATA (--pipeline TEXT | --pipelines FILE)",
     {"DATA"},
     1,
     "cross-validate pipelines of your own",
     "Scores each pipeline as fit would deliver it, all on the same folds.",
     "evaluate transactions.csv --pipeline 'smote | svm(C=10)' --pipeline knn"},
    {FIT,
     "fit",
     "DATA --pipeline TEXT --model FILE",
     {"DATA"},
     1,
     "fit one pipeline and save it",
     "Fits a pipeline on all rows, with calibrated probabilities and a threshold that is tuned for "
     "the metric.",
     "fit transactions.csv --pipeline 'smote | svm(C=10)' --model fraud.cim"},
    {PREDICT,
     "predict",
     "MODEL DATA",
     {"MODEL", "DATA"},
     2,
     "write a label and a probability for each row",
     "Writes CSV with the columns label and probability, for a file of any length. The probability "
     "is that of the positive class; with more than two classes, that of the label. Columns are "
     "matched by name.",
     "predict fraud.cim today.csv --keep id"},
    {SCORE,
     "score",
     "MODEL DATA",
     {"MODEL", "DATA"},
     2,
     "measure a model on labelled rows",
     "Prints every metric, the results per class and the confusion matrix, for the model's own "
     "positive class.",
     "score fraud.cim last_month.csv"},
    {RESAMPLE,
     "resample",
     "DATA --with TEXT",
     {"DATA"},
     1,
     "write a rebalanced copy of a table",
     "Writes the resampled rows as CSV, in the input's columns, units and category names.",
     "resample transactions.csv --with 'smote | tomek_links' --origins"},
    {COMPONENTS,
     "components",
     "[NAME]",
     {"NAME"},
     0,
     "list the components, or describe one",
     "Lists the resamplers, transforms, classifiers and optimizers. Given a name, it shows that "
     "component's parameters.",
     "components svm"},
    {CHECK,
     "check",
     "[NAME]",
     {"NAME"},
     0,
     "run the conformance suite on a plugin",
     "Checks that components keep the plugin contract: the named one, else those of each --plugin, "
     "else all of them.",
     "check --plugin ./midpoint.so"},
    {0},
};

enum {
    FITS = SEARCH | FIT,
    VALIDATES = FITS | EVALUATE,
    TRAINS = VALIDATES | RESAMPLE,
    READS = TRAINS | PREDICT | SCORE,
    WRITES_ROWS = PREDICT | RESAMPLE
};

static const option_spec what_to_run[] = {
    {"pipeline", "TEXT", LIST, FOR_PROGRAM, EVALUATE | FIT,
     "A pipeline, such as 'smote(k_neighbors=3) | svm(C=10)'. Join pipelines with ' + ' to average "
     "them. evaluate takes several."},
    {"pipelines", "FILE", ONE_VALUE, FOR_PROGRAM, EVALUATE,
     "A file with a pipeline on each line. Empty lines and lines that start with # are skipped."},
    {"with", "TEXT", ONE_VALUE, FOR_PROGRAM, RESAMPLE,
     "The resamplers, such as 'smote(k_neighbors=3) | enn'."},
    {"plugin", "FILE.so", LIST, FOR_PROGRAM, EVERY_COMMAND,
     "Add the components of a shared object, whose code runs with your rights. May be repeated."},
    {0},
};

static const option_spec goal[] = {
    {"target", "COLUMN", ONE_VALUE, FOR_READER, READS,
     "The column of labels. Default: the declared output, else the last column; with a model, the "
     "column that it was trained on."},
    {"positive", "LABEL", ONE_VALUE, FOR_READER, TRAINS,
     "The class of interest. Default: the rarest."},
    {"preset", "NAME", ONE_VALUE, FOR_SEARCH, TRAINS,
     "paper follows the published protocol: its space, its folds, and the classifier's own "
     "decision."},
    {"metric", "NAME", ONE_VALUE, FOR_SEARCH, VALIDATES,
     "What to maximise: gmean (default), recall, precision, f1, f2, balanced_accuracy, mcc, "
     "roc_auc or average_precision."},
    {"cost-fp", "COST", ONE_VALUE, FOR_SEARCH, VALIDATES,
     "The cost of a false alarm. With either cost, the score is minus the mean cost of a row."},
    {"cost-fn", "COST", ONE_VALUE, FOR_SEARCH, VALIDATES, "The cost of a missed positive."},
    {"min-precision", "SHARE", ONE_VALUE, FOR_SEARCH, VALIDATES,
     "Seek the best recall at this precision or above."},
    {"calibrate", NULL, SWITCH, FOR_SEARCH, VALIDATES,
     "Calibrate probabilities and tune the threshold (default). With false, the classifier's own "
     "scores and decision stand."},
    {0},
};

static const option_spec searching[] = {
    {"trials", "N", ONE_VALUE, FOR_SEARCH, SEARCH,
     "How many pipelines to try. The default depends on the table's size."},
    {"time", "SECONDS", ONE_VALUE, FOR_SEARCH, SEARCH,
     "Finish within this time, the final fit included. Alone, it replaces the default trials."},
    {"optimizer", "NAME", ONE_VALUE, FOR_SEARCH, SEARCH, "tpe (default), random or grid."},
    {"space", "TEXT", ONE_VALUE, FOR_SEARCH, SEARCH,
     "Search only these components and ranges, such as 'none; smote(k_neighbors=1..9) | "
     "svm(C=0.1..100:log, kernel=rbf/linear); knn'."},
    {"exclude", "NAMES", LIST, FOR_SEARCH, SEARCH, "Leave these components out of the space."},
    {"average", "N", ONE_VALUE, FOR_SEARCH, SEARCH,
     "The most pipelines that the model may average. 1 asks for a single pipeline."},
    {"prune", NULL, SWITCH, FOR_SEARCH, SEARCH,
     "Stop hopeless trials after their first folds (default)."},
    {"window", "N", ONE_VALUE, FOR_SEARCH, SEARCH,
     "The most trials in flight at once. It shapes the trials, as the seed does. Default: 4."},
    {"study", "FILE", ONE_VALUE, FOR_PROGRAM, SEARCH,
     "Record each trial in this SQLite file. The same command resumes it, and a larger --trials "
     "extends it."},
    {0},
};

static const option_spec validating[] = {
    {"folds", "N", ONE_VALUE, FOR_SEARCH, VALIDATES, "The number of folds. Default: 5."},
    {"repeats", "N", ONE_VALUE, FOR_SEARCH, VALIDATES,
     "How often to deal the folds. Default: once, or more where positives are few."},
    {"group", "COLUMN", ONE_VALUE, FOR_READER, VALIDATES,
     "Rows that agree in this column share a fold."},
    {"time-column", "COLUMN", ONE_VALUE, FOR_READER, VALIDATES,
     "Test each fold on rows that are later, by this column, than those that it trains on."},
    {"fold", "COLUMN", ONE_VALUE, FOR_READER, VALIDATES, "A column that holds your own folds."},
    {"weight", "COLUMN", ONE_VALUE, FOR_READER, VALIDATES | SCORE,
     "A column of row weights, which count in fitting and in scoring."},
    {0},
};

static const option_spec reading[] = {
    {"drop", "COLUMNS", LIST, FOR_READER, TRAINS, "Leave these columns out."},
    {"numeric", "COLUMNS", LIST, FOR_READER, TRAINS, "Read these columns as numbers."},
    {"nominal", "COLUMNS", LIST, FOR_READER, TRAINS, "Read these columns as categories."},
    {"date", "COLUMNS", LIST, FOR_READER, TRAINS, "Read these columns as dates."},
    {"missing", "WORDS", LIST, FOR_READER, READS, "Further spellings of a missing value."},
    {"header", NULL, SWITCH, FOR_READER, READS,
     "Whether the first row names the columns. Default: judged from the file."},
    {"separator", "NAME", ONE_VALUE, FOR_READER, READS,
     "comma, semicolon, tab, space, pipe, or any one character. Default: judged from the file."},
    {"decimal", "NAME", ONE_VALUE, FOR_READER, READS,
     "The decimal mark: point or comma. Default: judged from the file."},
    {"date-order", "ORDER", ONE_VALUE, FOR_READER, READS,
     "dmy or mdy, for dates such as 03/04/2025."},
    {"skip", "N", ONE_VALUE, FOR_READER, READS, "Ignore this many lines at the top."},
    {"encoding", "NAME", ONE_VALUE, FOR_READER, READS,
     "The text's encoding, such as latin1. Default: UTF-8."},
    {"format", "NAME", ONE_VALUE, FOR_READER, READS,
     "csv, keel, arff or libsvm. Default: judged from the file."},
    {0},
};

static const option_spec writing[] = {
    {"model", "FILE", ONE_VALUE, FOR_PROGRAM, FITS, "Save the model."},
    {"report", "FILE.html", ONE_VALUE, FOR_PROGRAM, FITS,
     "Write a self-contained page with the estimate, the curves and the trials."},
    {"log", "FILE.jsonl", ONE_VALUE, FOR_PROGRAM, SEARCH,
     "Write a line of JSON for each trial as it finishes."},
    {"importance", NULL, SWITCH, FOR_SEARCH, FITS,
     "Measure how much each column matters. Default: only for --report."},
    {"top", "N", ONE_VALUE, FOR_PROGRAM, SEARCH,
     "The length of the leaderboard. Default: 5, or 10 in JSON and the report."},
    {"output", "FILE", ONE_VALUE, FOR_PROGRAM, WRITES_ROWS,
     "Write the rows to this file, which appears only once it is whole."},
    {"keep", "COLUMNS", LIST, FOR_READER, PREDICT,
     "Copy these columns, such as an id, into the output."},
    {"all-probabilities", NULL, FLAG, FOR_PROGRAM, PREDICT,
     "Add a column with the probability of each class."},
    {"origins", NULL, FLAG, FOR_PROGRAM, RESAMPLE,
     "Add the columns source_row and partner_row: the input row that each row copies or starts "
     "from, and the one that it was moved towards. The first row of data is 1."},
    {"verbatim", NULL, FLAG, FOR_PROGRAM, WRITES_ROWS,
     "Put no apostrophe before text that a spreadsheet would run as a formula."},
    {"json", NULL, FLAG, FOR_PROGRAM, EVERY_COMMAND,
     "Write the results as JSON, an object a line."},
    {"quiet", NULL, FLAG, FOR_PROGRAM, EVERY_COMMAND, "Show no progress and no notes."},
    {"help", NULL, FLAG, FOR_PROGRAM, EVERY_COMMAND, "Describe the command and its options."},
    {0},
};

static const option_spec resources[] = {
    {"seed", "N", ONE_VALUE, FOR_SEARCH, TRAINS,
     "One seed gives one result, on any number of threads. Default: 0."},
    {"threads", "N", ONE_VALUE, FOR_SEARCH, READS, "Default: the CPUs available."},
    {"memory", "MB", ONE_VALUE, FOR_SEARCH, TRAINS, "The most memory that fitting may use."},
    {"cache", "MB", ONE_VALUE, FOR_SEARCH, VALIDATES,
     "Memory for work that trials share; 0 turns the cache off. It changes no result."},
    {0},
};

const option_group option_groups[] = {
    {"What to run", what_to_run}, {"The goal", goal},
    {"The search", searching},    {"Folds and weights", validating},
    {"Reading", reading},         {"Output", writing},
    {"Resources", resources},     {0},
};
