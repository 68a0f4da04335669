#include "resamplers/chc.h"

#include "base/rng.h"
#include "base/sizes.h"

#include <string.h>

typedef struct individual {
    uint64_t *genes;
    double fitness;
} individual;

typedef struct evolution {
    const chc_problem *problem;
    size_t words, window, evaluations;
    individual *members; /* the population from the fittest down, then room for its children */
    uint32_t *order;     /* of mating */
    uint32_t *differing;
    rng stream;
} evolution;

static void score(evolution *run, size_t begin, size_t end) {
    const chc_problem *problem = run->problem;
    for (individual *at = run->members + begin; at < run->members + end; at++)
        at->fitness = problem->fitness(problem->context, at->genes, run->window, run->window + 1);
}

/* Sorts the first `count` members, and says whether one from beyond the population got into it. */
static bool rank_members(evolution *run, size_t count) {
    size_t population = run->problem->population;
    bool renewed = false;
    for (size_t i = 1; i < count; i++) {
        individual moved = run->members[i];
        size_t place = i;
        for (; place > 0 && run->members[place - 1].fitness < moved.fitness; place--)
            run->members[place] = run->members[place - 1];
        run->members[place] = moved;
        renewed |= i >= population && place < population;
    }
    return renewed;
}

/* Makes each member from `first` on a copy of the best, with a share of its genes drawn anew. */
static void scatter(evolution *run, size_t first, double share) {
    const chc_problem *problem = run->problem;
    for (size_t i = first; i < problem->population; i++) {
        uint64_t *genes =
            memmove(run->members[i].genes, run->members[0].genes, run->words * sizeof *genes);
        for (size_t gene = 0; gene < problem->genes; gene++) {
            double drawn = rng_unit(&run->stream);
            if (drawn < share && (drawn < share * problem->density) != has_bit(genes, gene))
                flip_bit(genes, gene);
        }
    }
    score(run, first, problem->population);
    run->evaluations += problem->population - first;
    rank_members(run, problem->population);
}

/* Writes two children, unless they would differ from their parents in `threshold` genes or fewer.
 */
static bool mate(evolution *run, const uint64_t *mother, const uint64_t *father, size_t threshold,
                 individual *children) {
    size_t count = 0;
    for (size_t word = 0; word < run->words; word++)
        for (uint64_t bits = mother[word] ^ father[word]; bits; bits &= bits - 1)
            run->differing[count++] =
                (uint32_t)(word * WORD_BITS) + (uint32_t)__builtin_ctzll(bits);
    if (count / 2 <= threshold)
        return false;
    memcpy(children[0].genes, mother, run->words * sizeof *mother);
    memcpy(children[1].genes, father, run->words * sizeof *father);
    rng_sample(&run->stream, run->differing, count, count / 2);
    for (size_t i = 0; i < count / 2; i++) {
        flip_bit(children[0].genes, run->differing[i]);
        flip_bit(children[1].genes, run->differing[i]);
    }
    return true;
}

/* Says whether a child survived. */
static bool breed(evolution *run, size_t threshold) {
    size_t population = run->problem->population, count = population;
    rng_sample(&run->stream, run->order, population, population);
    for (size_t i = 0; i + 1 < population; i += 2)
        if (mate(run, run->members[run->order[i]].genes, run->members[run->order[i + 1]].genes,
                 threshold, run->members + count))
            count += 2;
    if (count == population)
        return false;
    /* Parents are scored again on a new window, so that they compete on equal terms. */
    run->window = (run->window + 1) % run->problem->windows;
    score(run, run->problem->windows > 1 ? 0 : population, count);
    run->evaluations += count - population;
    return rank_members(run, count);
}

static ci_status evolution_new(ci_call *call, const chc_problem *problem, evolution *run) {
    size_t words = divide_up(problem->genes, WORD_BITS), population = problem->population;
    *run = (evolution){.problem = problem,
                       .words = words,
                       .members = ci_scratch(call, 2 * population, sizeof(individual)),
                       .order = ci_scratch(call, population, sizeof(uint32_t)),
                       .differing = ci_scratch(call, problem->genes, sizeof(uint32_t)),
                       .stream = {ci_random(call)}};
    uint64_t *genes = ci_scratch(call, 2 * population, words * sizeof *genes);
    if (!run->members || !run->order || !run->differing || !genes)
        return CI_ERROR_MEMORY;
    for (size_t i = 0; i < 2 * population; i++)
        run->members[i].genes = genes + i * words;
    for (uint32_t i = 0; i < population; i++)
        run->order[i] = i;
    return CI_OK;
}

ci_status chc_search(ci_call *call, const chc_problem *problem, const uint64_t **best) {
    const double divergence = 0.35;
    evolution run;
    CI_TRY(evolution_new(call, problem, &run));
    scatter(&run, 0, 1);
    /* Half of the distance expected between two random members: genes / 4 at density 1/2. */
    double apart = (double)problem->genes * problem->density * (1 - problem->density);
    size_t threshold = (size_t)apart;
    while (run.evaluations < problem->evaluations) {
        size_t before = run.evaluations;
        if (!breed(&run, threshold) && threshold-- == 0) {
            scatter(&run, 1, divergence);
            threshold = (size_t)(apart * divergence * (2 - divergence));
        }
        CI_TRY(ci_work(call, (run.evaluations - before + 1) * problem->cost));
    }
    for (individual *at = run.members; at < run.members + problem->population; at++)
        at->fitness = problem->fitness(problem->context, at->genes, 0, problem->windows);
    rank_members(&run, problem->population);
    *best = run.members[0].genes;
    return CI_OK;
}
