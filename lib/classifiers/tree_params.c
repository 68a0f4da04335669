#include "classifiers/tree_params.h"

#include "base/sizes.h"

size_t read_max_features(ci_call *call) {
    double columns = (double)call->columns, number = ci_real(call, "max_features");
    double wanted = !isnan(number)                        ? (number > 1 ? number : number * columns)
                    : ci_is(call, "max_features", "sqrt") ? sqrt(columns)
                    : ci_is(call, "max_features", "log2") ? log2(columns)
                    : ci_is(call, "max_features", "all")  ? columns
                                                          : 1;
    if (wanted > columns)
        ci_note(call, "max_features=%g is more than the %g columns, so all are tried", wanted,
                columns);
    return (size_t)fmax(1, fmin(wanted, columns));
}

tree_rules read_tree_rules(ci_call *call, bool random_cuts) {
    return (tree_rules){.entropy = ci_is(call, "criterion", "entropy"),
                        .random_cuts = random_cuts,
                        .max_features = read_max_features(call),
                        .max_depth = ci_count(call, "max_depth"),
                        .min_split = ci_count(call, "min_samples_split"),
                        .min_leaf = ci_count(call, "min_samples_leaf")};
}
