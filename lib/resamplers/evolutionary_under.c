/* Evolutionary undersampling searches the subsets S of each larger class for the highest
 *     sqrt(TPR x TNR) - penalty x |1 - t / |S||,
 * where t is the size that `ratio` asks for. The rates are those of leave-one-out
 * 1-nearest-neighbour classification, by S and the smallest class, of both classes' rows.
 *
 * A row goes to the larger class just when some member of S is closer than the row's nearest rare
 * row. So each candidate has a bit set of the rows that it would capture, and scoring S takes their
 * union. To bound those sets, a large class is searched in independent strata. */
#include "numeric/nearest_kernels.h"
#include "resamplers/chc.h"
#include "resamplers/undersample.h"

enum { STRATUM_ROWS = 2048, FEW_RARE_ROWS = 64 };

typedef struct stratum {
    row_list rare, common;
    size_t rare_words, common_words; /* a bit set is the one, then the other */
    uint64_t *captures;              /* a set per common row */
    uint64_t *captured;
    size_t windows;
    double target, penalty;
} stratum;

static size_t count_bits(const uint64_t *set, size_t begin, size_t end) {
    size_t count = 0;
    for (size_t word = begin; word < end; word++)
        count += (size_t)__builtin_popcountll(set[word]);
    return count;
}

static void unite(uint64_t *restrict into, const uint64_t *restrict set, size_t begin, size_t end) {
    for (size_t word = begin; word < end; word++)
        into[word] |= set[word];
}

static double fitness(void *context, const uint64_t *subset, size_t first, size_t last) {
    const stratum *part = context;
    size_t rare = part->rare_words, words = rare + part->common_words, size = 0;
    size_t begin = first * part->common_words / part->windows;
    size_t end = last * part->common_words / part->windows;
    memset(part->captured, 0, words * sizeof *part->captured);
    for (size_t word = 0; word < part->common_words; word++) {
        for (uint64_t bits = subset[word]; bits; bits &= bits - 1, size++) {
            size_t member = word * WORD_BITS + (size_t)__builtin_ctzll(bits);
            unite(part->captured, part->captures + member * words, 0, rare);
            unite(part->captured, part->captures + member * words, rare + begin, rare + end);
        }
    }
    if (size == 0)
        return -INFINITY;
    size_t tested = smaller(end * WORD_BITS, part->common.count) - begin * WORD_BITS;
    double recall = 1 - (double)count_bits(part->captured, 0, rare) / (double)part->rare.count;
    double specificity =
        (double)count_bits(part->captured, rare + begin, rare + end) / (double)tested;
    return sqrt(recall * specificity) - part->penalty * fabs(1 - part->target / (double)size);
}

/* Fills in the bits, from word `offset` on, that stand for the rows `tested`. */
static ci_status find_captures(ci_call *call, const ci_rows *rows, const stratum *part,
                               row_list tested, size_t offset) {
    size_t blocks = divide_up(tested.count, BLOCK), words = part->rare_words + part->common_words;
    uint32_t *rivals = ci_scratch(call, tested.count, sizeof *rivals);
    float *radii = ci_scratch(call, tested.count, sizeof *radii);
    float *squares = ci_scratch(call, blocks, BLOCK * sizeof *squares);
    if (!rivals || !radii || !squares)
        return CI_ERROR_MEMORY;
    point_index points;
    CI_TRY(nearest_rows(call, rows->x, rows->columns, tested, part->rare, 1, rivals, radii));
    CI_TRY(point_index_build(call, rows->x, rows->columns, tested, false, CI_SCRATCH, &points));
    for (size_t member = 0; member < part->common.count; member++) {
        uint32_t row = part->common.rows[member];
        uint64_t *set = part->captures + member * words + offset;
        SIMD_PICK(nearest_simd)
            ->distances(points.levels->low, blocks, rows->columns, rows->x + row * rows->columns,
                        squares);
        for (size_t i = 0; i < tested.count; i++) {
            bool closer =
                entry_of(rank_of(squares[i]), row) < entry_of(rank_of(radii[i]), rivals[i]);
            set[i / WORD_BITS] |= (uint64_t)(closer && tested.rows[i] != row) << i % WORD_BITS;
        }
        CI_TRY(ci_work(call, tested.count + blocks * rows->columns / 2));
    }
    return CI_OK;
}

typedef struct strata {
    const ci_rows *rows;   /* with indicator columns */
    row_list rare, common; /* shuffled */
    size_t count, wanted;
    uint32_t *kept;
} strata;

/* An even share of the rows, widened to `least` of them where there are as many. */
static row_list share_of(row_list all, size_t part, size_t parts, size_t least) {
    size_t begin = part * all.count / parts, end = (part + 1) * all.count / parts;
    size_t count = smaller(larger(end - begin, least), all.count);
    return (row_list){all.rows + smaller(begin, all.count - count), count};
}

static ci_status search_stratum(ci_call *call, void *context, size_t index) {
    const strata *all = context;
    stratum part = {.rare = share_of(all->rare, index, all->count, FEW_RARE_ROWS),
                    .common = share_of(all->common, index, all->count, 0),
                    .target = (double)all->wanted / (double)all->count,
                    .penalty = ci_real(call, "penalty")};
    part.rare_words = divide_up(part.rare.count, WORD_BITS);
    part.common_words = divide_up(part.common.count, WORD_BITS);
    part.windows = smaller(ci_count(call, "windows"), part.common_words);
    size_t words = part.rare_words + part.common_words;
    part.captures = ci_scratch(call, part.common.count, words * sizeof *part.captures);
    part.captured = ci_scratch(call, words, sizeof *part.captured);
    if (!part.captures || !part.captured)
        return CI_ERROR_MEMORY;
    CI_TRY(find_captures(call, all->rows, &part, part.rare, 0));
    CI_TRY(find_captures(call, all->rows, &part, part.common, part.rare_words));
    chc_problem problem = {.genes = part.common.count,
                           .density = fmin(1, part.target / (double)part.common.count),
                           .population = ci_count(call, "population"),
                           .evaluations = ci_count(call, "evaluations"),
                           .windows = part.windows,
                           .cost = ((size_t)part.target + 4) * (words / 4 + 8),
                           .fitness = fitness,
                           .context = &part};
    const uint64_t *best;
    CI_TRY(chc_search(call, &problem, &best));
    for (size_t member = 0; member < part.common.count; member++)
        all->kept[part.common.rows[member]] = has_bit(best, member);
    if (count_bits(best, 0, part.common_words) == 0)
        all->kept[part.common.rows[0]] = 1;
    return CI_OK;
}

static ci_status choose(ci_call *call, const ci_rows *rows, int c, size_t wanted, uint32_t *kept) {
    int minority = minority_of(rows);
    size_t rare = rows->class_count[minority], common = rows->class_count[c];
    if (rare == 1)
        ci_note(call, "one rare row cannot be classified by the others, so the sample is random");
    /* Each stratum keeps at least one row, so where few are wanted, some rows are never tried. */
    size_t count = rare == 1 ? 0 : smaller(divide_up(common, STRATUM_ROWS), wanted);
    strata all = {
        .rare = {sample_class(call, rows, minority, rare), rare},
        .common = {sample_class(call, rows, c, common), smaller(common, count * STRATUM_ROWS)},
        .count = count,
        .wanted = wanted,
        .kept = kept};
    if (!all.rare.rows || !all.common.rows)
        return CI_ERROR_MEMORY;
    for (size_t i = 0; rare == 1 && i < wanted; i++)
        kept[all.common.rows[i]] = 1;
    CI_TRY(ci_one_hot(call, rows, &all.rows));
    return ci_parallel(call, count, search_stratum, &all);
}

static ci_status resample(ci_call *call, const ci_rows *rows) {
    return undersample(call, rows, choose);
}

static const ci_param params[] = {
    {"population", CI_PARAM_INTEGER, "50", "2..1000", NULL, NULL,
     "how many subsets evolve together"},
    {"evaluations", CI_PARAM_INTEGER, "10000", "1..", NULL, NULL, "how many subsets to score"},
    {"penalty", CI_PARAM_REAL, "0.2", "0..1000", NULL, NULL,
     "the cost, in G-mean, of straying from the size that `ratio` asks for"},
    {"windows", CI_PARAM_INTEGER, "1", "1..", NULL, NULL,
     "each generation is scored on one of this many parts of the larger class, which saves time"},
    UNDER_RATIO_PARAM,
    {0}};

const ci_component evolutionary_under_component = {
    CI_COMPONENT_HEAD,
    .role = CI_RESAMPLER,
    .name = "evolutionary_under",
    .summary = "Evolves the sample that suits a nearest-neighbour rule best",
    .source = "Garcia and Herrera, 2009",
    .traits = CI_ONLY_SELECTS | CI_ON_REQUEST,
    .params = params,
    .resample = resample,
};
