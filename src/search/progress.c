#include "search/progress.h"

#include "io/messages.h"
#include "io/process.h"
#include "io/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_WIDTH = 24 };
static const double REDRAW_SECONDS = 0.1;

void progress_begin(progress *bar) {
    const char *terminal = getenv("TERM");
    bool dumb = terminal && strcmp(terminal, "dumb") == 0;
    *bar = (progress){.visible = isatty(STDERR_FILENO) && !dumb && !is_quiet(),
                      .best = NAN,
                      .started = seconds_now(),
                      .first_done = NAN};
}

void progress_add(progress *bar, const ci_trial *trial) {
    bar->trials++;
    if (ci_trial_outcome(trial) == CI_TRIAL_COMPLETE)
        bar->best = fmax(bar->best, ci_trial_score(trial));
}

static spelling time_left(const progress *bar, double done) {
    spelling words = {""};
    double spent = bar->drawn - bar->started, left = spent * (1 - done) / (done - bar->first_done);
    if (spent < 1 || !(left > 0 && left < 1e8))
        return words;
    if (left < 100)
        snprintf(words.text, sizeof words.text, "  %.0f s left", ceil(left));
    else if (left < 6000)
        snprintf(words.text, sizeof words.text, "  %.0f min left", left / 60);
    else
        snprintf(words.text, sizeof words.text, "  %.1f h left", left / 3600);
    return words;
}

void progress_draw(progress *bar, double done) {
    if (!bar->visible || seconds_now() - bar->drawn < REDRAW_SECONDS)
        return;
    bar->drawn = seconds_now();
    done = fmin(fmax(done, 0), 1);
    if (isnan(bar->first_done))
        bar->first_done = done;

    char blocks[BAR_WIDTH + 1] = "";
    memset(blocks, '.', BAR_WIDTH);
    memset(blocks, '#', (size_t)(done * BAR_WIDTH));
    char *line = new_text("[%s] %3.0f%%  %s trial%s  best %s%s", blocks, floor(100 * done),
                          count_text((double)bar->trials).text, plural(bar->trials),
                          score_text(bar->best).text, time_left(bar, done).text);
    struct winsize size; /* a line that wraps cannot be drawn over */
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col && strlen(line) >= size.ws_col)
        line[size.ws_col - 1] = '\0';
    show_status(line);
    free(line);
}
