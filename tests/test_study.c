/* --study: resuming, extending and refusing. */
#include "support/json_lookup.h"
#include "support/shell.h"

#include "base/rng.h"

#include <signal.h>
#include <sqlite3.h>
#include <stdio.h>
#include <unistd.h>

/* With no cache, `counted` hears of every fit. */
#define SEARCH                                                                                     \
    "cimbal search pay.csv --plugin ./probes.so --cache 0 --repeats 1 --json --quiet "             \
    "--space 'counted | knn; logistic_regression; decision_tree' "

enum { FOLDS = 5, WINDOW = 4 };

/* Runs SQL, and returns the first number that it gives. */
static int query(const char *path, const char *sql) {
    sqlite3 *database;
    sqlite3_stmt *statement;
    ck_assert_int_eq(sqlite3_open(path, &database), SQLITE_OK);
    sqlite3_busy_timeout(database, 10000);
    ck_assert_int_eq(sqlite3_prepare_v2(database, sql, -1, &statement, NULL), SQLITE_OK);
    int code = sqlite3_step(statement), number = sqlite3_column_int(statement, 0);
    ck_assert_msg(code == SQLITE_ROW || code == SQLITE_DONE, "%s", sqlite3_errmsg(database));
    sqlite3_finalize(statement);
    sqlite3_close(database);
    return number;
}

static void assert_same_as_unbroken(void) {
    shell(0, "cmp unbroken.cim m.cim");
    shell(0, "sed 's/,\"seconds\":[^}]*//' unbroken.jsonl > a");
    shell(0, "sed 's/,\"seconds\":[^}]*//' log.jsonl | cmp - a");
}

START_TEST(twenty_kills_change_nothing_and_redo_nothing) {
    enum { KILLS = 20, TRIALS = 300 };
    shell(0, SEARCH "--trials 300 --model unbroken.cim --log unbroken.jsonl");
    size_t unbroken_fits = file_lines("calls.txt");
    unlink("calls.txt");

    const char *resume = "exec " SEARCH "--trials 300 --model m.cim --log log.jsonl --study s.db";
    rng stream = {1};
    size_t kills = 0, logged = 0;
    while (kills < KILLS && logged < TRIALS) {
        unlink("log.jsonl");
        pid_t search = shell_start(resume);
        if (kills % 4) /* the other kills fall on the start: making, recovering, reading the file */
            await_lines(search, "log.jsonl", logged + 1 + rng_below(&stream, 6));
        usleep((useconds_t)rng_below(&stream, kills % 4 ? 1000 : 20000));
        kill(search, SIGKILL);
        kills += shell_wait(search) == 128 + SIGKILL;
        logged = file_lines("log.jsonl") > logged ? file_lines("log.jsonl") : logged;
    }
    ck_assert_uint_eq(kills, KILLS);

    ck_assert_double_ge(number_at(shell(0, "%s", resume).out, "/resumed"), (double)logged);
    assert_same_as_unbroken();
    ck_assert_uint_le(file_lines("calls.txt"), unbroken_fits + (size_t)KILLS * WINDOW * FOLDS);
    ck_assert_int_eq(query("s.db", "SELECT count(*) FROM trials"), TRIALS);
}
END_TEST

START_TEST(more_trials_extend_a_study_and_fewer_leave_it) {
    const char *files = "--model m.cim --log log.jsonl --study s.db";
    shell(0, SEARCH "--trials 50 --model unbroken.cim --log unbroken.jsonl");
    shell(0, SEARCH "--trials 30 --threads 1 %s && cp m.cim thirty.cim", files);
    printed run = shell(0, SEARCH "--trials 50 --threads 3 --report r.html %s", files);
    ck_assert_double_eq(number_at(run.out, "/resumed"), 30);
    assert_same_as_unbroken();

    run = shell(0, SEARCH "--trials 30 %s && cmp m.cim thirty.cim", files);
    ck_assert_double_eq(number_at(run.out, "/trials"), 30);
    ck_assert_int_eq(query("s.db", "SELECT count(*) FROM trials WHERE score BETWEEN 0 AND 1"), 50);
    ck_assert_str_eq(shell(0, "ls s.db*").out, "s.db\n");
}
END_TEST

static void assert_refused(const char *flags, const char *words) {
    const char *state = "cksum s.db $(ls s.db-wal); ls";
    const char *before = shell(0, "%s", state).out;
    ASSERT_HAS(shell(1, SEARCH "--trials 9 --study s.db --log log.jsonl %s", flags).err, words);
    ck_assert_str_eq(shell(0, "%s", state).out, before);
}

START_TEST(other_data_or_settings_are_refused) {
    shell(0, SEARCH "--trials 5 --study s.db --seed 7");
    assert_refused("--seed 8", "--seed 7");
    assert_refused("--seed 7 --window 5", "other settings");
    assert_refused("--seed 7 --drop hour", "other data: 400 rows, 8 features");
    shell(0, "sed -i '2s/,/,1/' pay.csv");
    assert_refused("--seed 7", "other data of the same shape");
}
END_TEST

START_TEST(other_files_are_refused) {
    shell(0, "cp pay.csv s.db && touch calls.txt");
    assert_refused("", "not a cimbal study");
    unlink("s.db");
    query("s.db", "CREATE TABLE trials (x)");
    assert_refused("", "not a cimbal study");
    shell(0, ": > s.db && " SEARCH "--trials 5 --study s.db");
    query("s.db", "PRAGMA user_version = 2");
    assert_refused("", "schema version 2");
}
END_TEST

START_TEST(a_damaged_trial_is_named_and_can_be_run_again) {
    shell(0, SEARCH "--trials 9 --study s.db --model unbroken.cim --log unbroken.jsonl");
    query("s.db", "UPDATE trials SET bytes = substr(bytes, 1, 40) WHERE number = 3");
    ASSERT_HAS(shell(1, SEARCH "--trials 9 --study s.db").err, "trial 3");
    query("s.db", "DELETE FROM trials WHERE number = 3");
    shell(0, SEARCH "--trials 9 --study s.db --model m.cim --log log.jsonl");
    assert_same_as_unbroken();
}
END_TEST

START_TEST(a_running_study_admits_readers_but_no_second_writer) {
    pid_t first = shell_start("exec " SEARCH "--trials 100000 --study s.db --log first.jsonl");
    await_lines(first, "first.jsonl", 3);
    ck_assert_int_ge(query("s.db", "SELECT count(*) FROM trials"), 3);
    ASSERT_HAS(shell(1, SEARCH "--study s.db").err, "another search is writing");
    kill(first, SIGKILL);
    ck_assert_int_eq(shell_wait(first), 128 + SIGKILL);
    assert_refused("--seed 1", "other settings");
}
END_TEST

START_TEST(a_study_that_cannot_grow_ends_the_search_and_can_be_resumed) {
    shell(0, SEARCH "--trials 60 --model unbroken.cim --log unbroken.jsonl");
    shell(128 + SIGKILL, "ulimit -f 200; " SEARCH "--trials 60 --study s.db");
    printed run = shell(0, SEARCH "--trials 60 --study s.db --model m.cim --log log.jsonl");
    ck_assert_double_gt(number_at(run.out, "/resumed"), 0);
    assert_same_as_unbroken();
    ASSERT_HAS(shell(1, "ulimit -f 200; cimbal search pay.csv --space knn --study t.db").err,
               "cannot use the study t.db");
}
END_TEST

const char *add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, enter_sandbox, NULL);
    tcase_add_test(tests, twenty_kills_change_nothing_and_redo_nothing);
    tcase_add_test(tests, more_trials_extend_a_study_and_fewer_leave_it);
    tcase_add_test(tests, other_data_or_settings_are_refused);
    tcase_add_test(tests, other_files_are_refused);
    tcase_add_test(tests, a_damaged_trial_is_named_and_can_be_run_again);
    tcase_add_test(tests, a_running_study_admits_readers_but_no_second_writer);
    tcase_add_test(tests, a_study_that_cannot_grow_ends_the_search_and_can_be_resumed);
    return "study";
}
