/* Uses spvtools::Optimizer as its arguments say, on the module from stdin. A flag is registered, and any other word is
 * one of `actions` or `runs`. The output goes to stdout, and messages and reports to stderr. */
#include <spirv-tools/optimizer.hpp>

#include <cstdio>
#include <future>
#include <iostream>
#include <map>
#include <set>

using namespace spvtools;

class spvtools::opt::Pass
{
};

struct spvtools::opt::DescriptorSetAndBinding {
    uint32_t descriptor_set;
    uint32_t binding;
};

namespace
{

using Words = std::vector<uint32_t>;
using Token = Optimizer::PassToken;

Optimizer optimizer(SPV_ENV_VULKAN_1_2);
OptimizerOptions options;
std::unordered_set<uint32_t> live_locations;
std::unordered_set<uint32_t> live_built_ins;

void add(Token token)
{
    optimizer.RegisterPass(std::move(token));
}

void add_a_front_ends_list()
{
    for (Token (*create)() :
         {CreateWrapOpKillPass, CreateDeadBranchElimPass, CreateMergeReturnPass, CreateInlineExhaustivePass})
        add(create());
    for (int round = 0; round < 6; round++) {
        add(CreateScalarReplacementPass());
        for (Token (*create)() : std::initializer_list<Token (*)()>{
                 CreateLocalAccessChainConvertPass, CreateLocalSingleStoreElimPass, CreateSimplificationPass,
                 CreateAggressiveDCEPass, CreateVectorDCEPass, CreateBlockMergePass, CreateLocalMultiStoreElimPass})
            add(create());
    }
}

void add_twice()
{
    Token token = CreateNullPass();
    token = CreateCCPPass();
    for (int i = 0; i < 2; i++)
        optimizer.RegisterPass(std::move(token)); // NOLINT(bugprone-use-after-move): that is the mistake to be made
}

void print_to_a_stream_that_throws()
{
    static struct : std::streambuf {
    } full;
    static std::ostream stream(&full);
    stream.exceptions(std::ios::badbit);
    optimizer.SetPrintAll(&stream).SetTimeReport(&stream);
}

void print_names()
{
    for (const char *name : optimizer.GetPassNames())
        std::cerr << name << "\n";
}

// clang-format off
const std::map<std::string, void (*)()> actions = {
    {"performance", [] { optimizer.RegisterPerformancePasses(); }},
    {"size", [] { optimizer.RegisterSizePasses(); }},
    {"legalization", [] { optimizer.RegisterLegalizationPasses(); }},
    {"list", add_a_front_ends_list},
    {"adce", [] { add(CreateAggressiveDCEPass()); }},
    {"adce-preserving", [] { add(CreateAggressiveDCEPass(true)); }},
    {"defaults-as-text", [] { add(CreateSetSpecConstantDefaultValuePass({{1, std::string("-7")}, {2, "0.5"}})); }},
    {"defaults-as-bits", [] { add(CreateSetSpecConstantDefaultValuePass({{1, Words{0xfffffff9}}, {2, Words{0, 0x3fe00000}}})); }},
    {"combine", [] { add(CreateConvertToSampledImagePass({{0, 0}, {0, 1}})); }},
    {"analyze-inputs", [] { add(CreateAnalyzeLiveInputPass(&live_locations, &live_built_ins)); }},
    {"dead-stores", [] { add(CreateEliminateDeadOutputStoresPass(&live_locations, &live_built_ins)); }},
    {"read-location-1", [] { live_locations.insert(1); }},
    {"fusion", [] { add(CreateLoopFusionPass(8)); }},
    {"own-pass", [] { add(Token(std::make_unique<opt::Pass>())); }},
    {"twice", add_twice},
    {"names", print_names},
    {"print-all", [] { optimizer.SetPrintAll(&std::cerr); }},
    {"time-report", [] { optimizer.SetTimeReport(&std::cerr); }},
    {"validate-after-all", [] { optimizer.SetValidateAfterAll(true); }},
    {"vulkan1.0", [] { optimizer.SetTargetEnv(SPV_ENV_VULKAN_1_0); }},
    {"opengl", [] { optimizer.SetTargetEnv(SPV_ENV_OPENGL_4_5); }},
    {"no-consumer", [] { optimizer.SetMessageConsumer(nullptr); }},
    {"throwing-consumer", [] { optimizer.SetMessageConsumer([](auto...) { throw 1; }); }},
    {"throwing-stream", print_to_a_stream_that_throws},
    {"no-validator", [] { options.set_run_validator(false); }},
    {"preserve-bindings", [] { options.set_preserve_bindings(true); }},
    {"preserve-spec-constants", [] { options.set_preserve_spec_constants(true); }},
    {"few-ids", [] { options.set_max_id_bound(5); }},
};
// clang-format on

bool run_in_place(Words &module)
{
    return optimizer.Run(module.data(), module.size(), &module, options);
}

bool run_without_options(Words &module)
{
    return optimizer.Run(module.data(), module.size(), &module);
}

bool run_skipping_validation(Words &module)
{
    return optimizer.Run(module.data(), module.size(), &module, ValidatorOptions(), true);
}

bool run_with_foreign_options(Words &module)
{
    char foreign = 0;
    return optimizer.Run(module.data(), module.size(), &module, reinterpret_cast<spv_optimizer_options>(&foreign));
}

bool run_and_list_live_inputs(Words &module)
{
    const bool succeeded = run_in_place(module);
    for (const auto &numbers : {live_locations, live_built_ins}) {
        for (const uint32_t number : std::set<uint32_t>(numbers.begin(), numbers.end()))
            std::cerr << number << " ";
        std::cerr << "\n";
    }
    return succeeded;
}

/* Each thread uses the shared Optimizer, and short-lived ones of its own. */
bool run_on_threads(Words &module)
{
    const Words input = module;
    const auto agrees = [&] {
        bool same = true;
        for (int i = 0; i < 20; i++) {
            Words shared = input;
            Words own;
            same &= run_in_place(shared) && shared == module;
            same &= Optimizer(SPV_ENV_VULKAN_1_2)
                        .RegisterPerformancePasses()
                        .Run(input.data(), input.size(), &own, OptimizerOptions()) &&
                    own == module;
        }
        return same;
    };
    bool same = run_in_place(module);
    std::vector<std::future<bool>> threads(8);
    for (auto &thread : threads)
        thread = std::async(std::launch::async, agrees);
    for (auto &thread : threads)
        same &= thread.get();
    return same;
}

const std::map<std::string, bool (*)(Words &)> runs = {
    {"without-options", run_without_options},
    {"skipping-validation", run_skipping_validation},
    {"foreign-options", run_with_foreign_options},
    {"listing-live-inputs", run_and_list_live_inputs},
    {"threads", run_on_threads},
};

} // namespace

int main(int count, char **arguments) // NOLINT(bugprone-exception-escape)
{
    optimizer.SetMessageConsumer([](auto level, const char *source, const spv_position_t &at, const char *text) {
        std::cerr << (level == SPV_MSG_WARNING ? "warning|"
                      : level == SPV_MSG_ERROR ? "error|"
                                               : "other|")
                  << source << "|" << at.line << "|" << at.index << "|" << text << "\n";
    });
    bool (*run)(Words &) = run_in_place;
    for (const std::string &word : std::vector<std::string>(arguments + 1, arguments + count)) {
        if (runs.count(word))
            run = runs.at(word);
        else if (actions.count(word))
            actions.at(word)();
        else if (!optimizer.FlagHasValidForm(word) || !optimizer.RegisterPassesFromFlags({word}))
            return 2;
    }
    Words module;
    for (uint32_t word = 0; std::fread(&word, sizeof word, 1, stdin) == 1;)
        module.push_back(word);
    const bool succeeded = run(module);
    std::cout.write(reinterpret_cast<const char *>(module.data()), std::streamsize(module.size() * sizeof(uint32_t)));
    return succeeded ? 0 : 1;
}
