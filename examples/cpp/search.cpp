// A search from C++, with handles that free themselves and errors as exceptions.
//
//     search transactions.csv target=fraud
#include <cimbal/cimbal.h>

#include <iostream>
#include <memory>
#include <stdexcept>

namespace {

// Calls a function whose last argument receives a new handle, and takes ownership of the handle.
template <typename Handle, typename Make, typename... Arguments>
auto own(void (*release)(Handle *), Make make, Arguments... arguments) {
    Handle *handle;
    if (make(arguments..., &handle) != CI_OK)
        throw std::runtime_error(ci_error());
    return std::unique_ptr<Handle, decltype(release)>(handle, release);
}

void search(const char *path, const char *options) {
    auto data = own(ci_dataset_free, ci_dataset_read, path, options);
    auto cash = own(ci_cash_free, ci_cash_new, nullptr, "metric=roc_auc, trials=10");
    auto result = own(ci_result_free, ci_cash_optimize, cash.get(), data.get());

    for (size_t rank = 0; const ci_trial *trial = ci_result_leader(result.get(), rank); rank++)
        std::cout << ci_trial_score(trial) << '\t' << ci_trial_pipeline(trial) << '\n';
    std::cout << "expected roc_auc on unseen rows: " << ci_result_estimate(result.get()) << '\n';
}

} // namespace

int main(int argc, char **argv) {
    if (argc != 3) {
        std::cerr << "usage: " << argv[0] << " DATA READ-OPTIONS\n";
        return 2;
    }
    try {
        search(argv[1], argv[2]);
    } catch (const std::exception &error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
