#include "commands/commands.h"
#include "io/process.h"

static outcome run(job *work) {
    TRY(job_check_outputs(work));
    if (!argument(&work->args, "memory"))
        keep_freed_memory();
    switch (work->args.command->id) {
    case SEARCH:
        return run_search(work);
    case EVALUATE:
        return run_evaluate(work);
    case FIT:
        return run_fit(work);
    case PREDICT:
        return run_predict(work);
    case SCORE:
        return run_score(work);
    case RESAMPLE:
        return run_resample(work);
    case COMPONENTS:
        return run_components(work);
    case CHECK:
        return run_check(work);
    }
    return WRONG_CALL;
}

int main(int argc, char **argv) {
    process_begin();
    job work;
    outcome status = job_begin(&work, "cimbal", EVERY_COMMAND, argc, argv);
    if (status == DONE && work.args.command)
        status = run(&work);
    return (int)job_end(&work, status);
}
