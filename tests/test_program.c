/* The command line, and the commands that search, evaluate, fit and describe. */
#include "support/json_lookup.h"
#include "support/shell.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define QUICK "pay.csv --space 'none; smote | knn; logistic_regression' --repeats 1"

START_TEST(help_describes_every_command) {
    static const char *const names[] = {"search", "evaluate", "fit",        "predict",
                                        "score",  "resample", "components", "check"};
    printed overview = shell(0, "cimbal --help");
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        ASSERT_HAS(overview.out, names[i]);
        ASSERT_HAS(shell(0, "cimbal %s --help", names[i]).out, "--json");
    }
    ASSERT_HAS(shell(0, "cimbal help search").out, "--trials N");
    ck_assert_ptr_null(strstr(shell(0, "cimbal predict -h").out, "--trials"));
    ASSERT_HAS(shell(0, "cimbal --version").out, ci_version());
}
END_TEST

static const struct {
    const char *call;
    int status;
    const char *words;
} refusals[] = {
    {"", 2, "Usage:"},
    {"serach pay.csv", 2, "did you mean search?"},
    {"search", 2, "missing DATA"},
    {"search pay.csv more.csv", 2, "unexpected argument more.csv"},
    {"search pay.csv --trails 5", 2, "did you mean --trials?"},
    {"search pay.csv --tria 5", 2, "did you mean --trials?"},
    {"search pay.csv -trials 5", 2, "did you mean --trials?"},
    {"search pay.csv --cost_fp 5", 2, "did you mean --cost-fp?"},
    {"search pay.csv --trials", 2, "--trials needs a value"},
    {"search pay.csv --model --json", 2, "--model needs a value"},
    {"search pay.csv --json=no", 2, "--json takes no value"},
    {"search pay.csv --trials many", 2, "--trials is a whole number"},
    {"search pay.csv --top -1", 2, "--top is a whole number"},
    {"search pay.csv --metric gmeen", 2, "gmeen"},
    {"search pay.csv --time-column when", 1, "--time-column=when"},
    {"search pay.csv --time 0", 2, "--time is a number"},
    {"search pay.csv --cost-fn 9 --min-precision 0.5", 2, "--min-precision"},
    {"search pay.csv --keep id", 2, "search takes no --keep"},
    {"search pay.csv --model ./pay.csv", 2, "would overwrite"},
    {"search pay.csv --model a --report a", 2, "would overwrite"},
    {"search pay.csv --model nowhere/m.cim", 1, "nowhere/m.cim: No such file"},
    {"search pay.csv --model .", 1, "folder"},
    {"search absent.csv --model m.cim --log l.jsonl --study s.db", 1, "absent.csv"},
    {"search pay.csv --plugin ./absent.so", 1, "absent.so"},
    {"evaluate pay.csv", 2, "needs --pipeline"},
    {"evaluate pay.csv --pipeline 'knn(k=3)'", 2, "n_neighbors"},
    {"fit pay.csv --pipeline knn", 2, "needs --model"},
    {"fit pay.csv --pipeline 'refusing | knn' --model m.cim --plugin ./probes.so", 1, "not do"},
    {"resample pay.csv --output o.csv", 2, "needs --with"},
    {"predict pay.csv pay.csv --output o.csv", 1, "pay.csv"},
    {"components smoet", 2, "did you mean smote?"},
};

START_TEST(a_refusal_names_its_cause_and_leaves_nothing) {
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++) {
        printed run = shell(refusals[i].status, "cimbal %s", refusals[i].call);
        ASSERT_HAS(run.err, refusals[i].words);
        ck_assert_str_eq(run.out, "");
        ck_assert_str_eq(shell(0, "ls").out, "pay.csv\nprobes.so\n");
    }
}
END_TEST

START_TEST(search_gives_what_the_library_gives) {
    printed run = shell(0, "cimbal search " QUICK " --trials 12 --seed 3 --metric f2 --json "
                           "--drop hour --drop 'amount;channel' --model m.cim --log log.jsonl");
    ci_dataset *data;
    ci_cash *cash;
    ci_result *result;
    ASSERT_OK(ci_dataset_read("pay.csv", "drop=hour;amount;channel", &data));
    ASSERT_OK(ci_cash_new(NULL,
                          "space=none; smote | knn; logistic_regression, repeats=1, trials=12, "
                          "seed=3, metric=f2, threads=1",
                          &cash));
    ASSERT_OK(ci_cash_optimize(cash, data, &result));
    ASSERT_OK(ci_model_save(ci_result_model(result), "library.cim"));
    shell(0, "cmp m.cim library.cim");
    ck_assert_str_eq(text_at(run.out, "/pipeline"), ci_result_pipeline(result));
    ck_assert_double_eq(number_at(run.out, "/estimate"), ci_result_estimate(result));
    ck_assert_double_eq(number_at(run.out, "/cv_score"), ci_result_cv_score(result));
    ck_assert_double_eq(number_at(run.out, "/trials"), 12);
    ck_assert_double_eq(number_at(run.out, "/failed"), 0);
    ck_assert_double_eq(number_at(run.out, "/rows"), 400);
    ck_assert_double_eq(number_at(run.out, "/features"), 5);

    ck_assert_uint_eq(file_lines("log.jsonl"), 12);
    const char *line = file_text("log.jsonl");
    for (size_t i = 0; i < 12; i++, line = strchr(line, '\n') + 1) {
        ck_assert_str_eq(text_at(line, "/pipeline"), ci_trial_pipeline(ci_result_trial(result, i)));
        ck_assert_double_eq(number_at(line, "/score"), ci_trial_score(ci_result_trial(result, i)));
    }
    ci_result_free(result);
    ci_cash_free(cash);
    ci_dataset_free(data);
}
END_TEST

START_TEST(search_leads_with_the_estimate_and_says_what_it_read) {
    printed run = shell(0, "cimbal search " QUICK " --trials 6");
    ck_assert_ptr_eq(strstr(run.out, "Expected gmean on unseen rows: 0."), run.out);
    ASSERT_HAS(run.out, "95% interval");
    ASSERT_HAS(run.out, "Baseline");
    ASSERT_HAS(run.out, "Per class");
    ASSERT_HAS(run.out, "Best trials");
    ASSERT_HAS(run.err, "400 rows, 8 features (6 numeric, 2 nominal)");
    ASSERT_HAS(run.err, "\"yes\" (the positive class");
    ASSERT_HAS(run.err, "\"id\"");
    ck_assert_ptr_null(strchr(run.err, '\r'));

    printed quiet = shell(0, "gzip < pay.csv | cimbal search - --quiet --trials 6 --threads 3 "
                             "--space 'none; smote | knn; logistic_regression' --repeats=1");
    ck_assert_str_eq(quiet.out, run.out);
    ck_assert_str_eq(quiet.err, "");
}
END_TEST

START_TEST(a_switch_has_three_spellings) {
    const char *fit = "cimbal fit --pipeline knn --model m.cim --json";
    const char *off = shell(0, "%s --calibrate false pay.csv", fit).out;
    ck_assert_str_eq(shell(0, "%s --calibrate=false pay.csv", fit).out, off);
    ck_assert_str_eq(shell(0, "%s --no-calibrate -- pay.csv", fit).out, off);
    ck_assert_str_ne(shell(0, "%s --calibrate pay.csv", fit).out, off);
}
END_TEST

START_TEST(a_terminal_gets_a_progress_bar) {
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    ck_assert(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    printed run =
        shell(0, "TERM=xterm cimbal search " QUICK " --trials 6 --json 2>%s", ptsname(terminal));
    char screen[4096] = "";
    for (ssize_t got, size = 0; (got = read(terminal, screen + size, 4095 - (size_t)size)) > 0;)
        size += got;
    ASSERT_HAS(screen, "\r[");
    ASSERT_HAS(screen, "1 trial  best");
    ck_assert_double_eq(number_at(run.out, "/trials"), 6);
    close(terminal);
}
END_TEST

START_TEST(ctrl_c_returns_the_best_so_far) {
    pid_t search = shell_start("exec cimbal search " QUICK " --trials 100000 --json --quiet "
                               "--model m.cim --log log.jsonl > result.json");
    await_lines(search, "log.jsonl", 8);
    kill(search, SIGINT);
    ck_assert_int_eq(shell_wait(search), 0);
    const char *result = file_text("result.json");
    ck_assert_str_eq(text_at(result, "/ending"), "cancel");
    ck_assert_double_eq(number_at(result, "/trials"), (double)file_lines("log.jsonl"));
    ck_assert_double_gt(number_at(shell(0, "cimbal score m.cim pay.csv --json").out, "/roc_auc"),
                        0.8);
}
END_TEST

START_TEST(evaluate_prints_a_line_per_pipeline_in_order) {
    shell(0, "printf '# mine\\r\\nsvm\\r\\n\\r\\nrefusing | knn\\r\\nsmote | knn + svm\\r\\n' > p");
    printed run = shell(0, "cimbal evaluate pay.csv --pipelines p --plugin ./probes.so --json "
                           "--threads 3 > lines; cat lines");
    ck_assert_uint_eq(file_lines("lines"), 3);
    const char *second = strchr(run.out, '\n') + 1, *third = strchr(second, '\n') + 1;
    ck_assert_ptr_null(json_at(second, "/score"));
    ASSERT_HAS(text_at(second, "/error"), "will not do");
    ASSERT_HAS(text_at(third, "/pipeline"), " + ");

    const char *many =
        "seq 12 | sed 's/.*/knn(n_neighbors=&)/' | cimbal evaluate pay.csv --pipelines -";
    const char *serial = shell(0, "%s --threads 1", many).out;
    ASSERT_HAS(serial, "n_neighbors=12");
    ck_assert_str_eq(shell(0, "%s --threads 3", many).out, serial);

    printed fitted = shell(0, "cimbal fit pay.csv --pipeline svm --model m.cim --json");
    ck_assert_double_eq(number_at(run.out, "/score"), number_at(fitted.out, "/cv_score"));
    ASSERT_HAS(shell(2, "echo 'svm(D=1)' >> p; cimbal evaluate pay.csv --pipelines p --plugin "
                        "./probes.so")
                   .err,
               "p, line 6");
    shell(1, "cimbal evaluate pay.csv --pipeline 'refusing | knn' --plugin ./probes.so");
}
END_TEST

START_TEST(a_failed_save_leaves_the_previous_model) {
    const char *fit = "cimbal fit pay.csv --pipeline knn --quiet";
    shell(0, "cimbal fit pay.csv --pipeline logistic_regression --model m.cim && cp m.cim before");
    ASSERT_HAS(shell(1, "ulimit -f 4; %s --model m.cim", fit).err, "cannot write m.cim");
    ck_assert_str_eq(shell(0, "cmp m.cim before && ls m.cim*").out, "m.cim\n");
    shell(128 + SIGKILL, "ulimit -f 4; %s --model m.cim --plugin ./probes.so", fit);
    shell(0, "cmp m.cim before");
    ASSERT_HAS(shell(1, "%s --model /dev/full", fit).err, "No space left");

    shell(0, "echo old > r.html");
    ASSERT_HAS(shell(1, "ulimit -f 4; %s --model /dev/null --report r.html", fit).err, "r.html");
    ck_assert_str_eq(shell(0, "cat r.html*").out, "old\n");
}
END_TEST

START_TEST(write_errors_are_noticed) {
    ASSERT_HAS(shell(1, "cimbal components > /dev/full").err, "No space left");
    ASSERT_HAS(shell(1, "cimbal evaluate pay.csv --pipeline knn > /dev/full").err, "No space left");
    ASSERT_HAS(shell(1, "cimbal search " QUICK " --log /dev/full").err, "No space left");
    shell(1, "ulimit -f 2; cimbal search " QUICK " --log log.jsonl --quiet");
    const char *log = file_text("log.jsonl");
    ck_assert_str_eq(log + strlen(log) - 2, "}\n");
}
END_TEST

START_TEST(components_lists_and_describes) {
    ASSERT_HAS(shell(0, "cimbal components").out, "tomek_links");
    ASSERT_HAS(shell(0, "cimbal components --plugin ./probes.so").out, "Counts its calls");
    ASSERT_HAS(shell(0, "cimbal components smote").out, "k_neighbors");
    const char *svm = shell(0, "cimbal components svm --json").out;
    ck_assert_str_eq(text_at(svm, "/role"), "classifier");
    ASSERT_HAS(svm, "\"name\":\"kernel\"");
}
END_TEST

START_TEST(check_fails_only_a_faulty_component) {
    const char *passed = shell(0, "cimbal check counted --plugin ./probes.so --json").out;
    ck_assert(json_object_get_boolean(json_at(passed, "/passed")));
    printed run = shell(1, "cimbal check --plugin ./probes.so");
    ASSERT_HAS(run.out, "FAIL  refusing");
    ck_assert_ptr_null(strstr(run.out, "FAIL  counted"));
    ck_assert_ptr_null(strstr(run.out, "smote"));
}
END_TEST

const char *add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, enter_sandbox, NULL);
    tcase_add_test(tests, help_describes_every_command);
    tcase_add_test(tests, a_refusal_names_its_cause_and_leaves_nothing);
    tcase_add_test(tests, search_gives_what_the_library_gives);
    tcase_add_test(tests, search_leads_with_the_estimate_and_says_what_it_read);
    tcase_add_test(tests, a_switch_has_three_spellings);
    tcase_add_test(tests, a_terminal_gets_a_progress_bar);
    tcase_add_test(tests, ctrl_c_returns_the_best_so_far);
    tcase_add_test(tests, evaluate_prints_a_line_per_pipeline_in_order);
    tcase_add_test(tests, a_failed_save_leaves_the_previous_model);
    tcase_add_test(tests, write_errors_are_noticed);
    tcase_add_test(tests, components_lists_and_describes);
    tcase_add_test(tests, check_fails_only_a_faulty_component);
    return "program";
}
