/* The pass factories. Most stand for a flag, whose meaning is in clients/flags/spirv_opt_flags.c.
 *
 * These are the factories of every release from 2023.1 to 2026.4, whichever the headers declare. One that was left out
 * would reach SPIRV-Tools when the library is preloaded, and could not be refused by name. */
#include "clients/compat/token.hpp"

#include <map>
#include <sstream>

using namespace spvopt::compat;

namespace spvtools
{

/* optimizer.hpp only declares this. Each caller defines it, as two numbers in this order. */
struct opt::DescriptorSetAndBinding {
    uint32_t set;
    uint32_t binding;
};

namespace
{

using Set = std::unordered_set<uint32_t>;
template <typename Value> using BySpecId = std::unordered_map<uint32_t, Value>;

std::string value_text(const std::string &text)
{
    return text;
}

/* The lowest word comes first. */
std::string value_text(const std::vector<uint32_t> &words)
{
    std::ostringstream text;
    text.imbue(std::locale::classic());
    text.fill('0');
    text << "0x" << std::hex;
    for (auto word = words.rbegin(); word != words.rend(); ++word) {
        text << *word;
        text.width(8);
    }
    return text.str();
}

template <typename Value> Request set_defaults(const BySpecId<Value> &values)
{
    std::string flag = "--set-spec-const-default-value=";
    for (const auto &[id, value] : std::map<uint32_t, Value>(values.begin(), values.end()))
        flag += std::to_string(id) + ":" + value_text(value) + " ";
    return request_for_flag(flag);
}

Request convert_to_sampled_image(const std::vector<opt::DescriptorSetAndBinding> &pairs)
{
    std::string flag = "--convert-to-sampled-image=";
    for (const auto &pair : pairs)
        flag += std::to_string(pair.set) + ":" + std::to_string(pair.binding) + " ";
    return request_for_flag(flag);
}

Request remove_dead_code(bool preserve_interface)
{
    return request_for_flag("--eliminate-dead-code-aggressive", preserve_interface);
}

Request with_sets(Request request, LiveSets Request::*role, Set *locations, Set *built_ins)
{
    request.*role = {locations, built_ins};
    if (!locations || !built_ins)
        request.refusal = std::string(request.name) + " needs both of its sets";
    return request;
}

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a declarator

#define FACTORY(declarator, request)                                                                                   \
    Token declarator                                                                                                   \
    {                                                                                                                  \
        return make_token([&] { return request; });                                                                    \
    }

// NOLINTEND(bugprone-macro-parentheses)

#define FLAG(declarator, flag) FACTORY(declarator, request_for_flag(flag))
#define STEPS(declarator, name, steps) FACTORY(declarator, request_for_steps(name, steps))
#define MISSING(declarator, name) FACTORY(declarator, request_for_missing(name))

// clang-format off
FLAG(CreateAmdExtToKhrPass(), "--amd-ext-to-khr")
FLAG(CreateBlockMergePass(), "--merge-blocks")
FLAG(CreateCCPPass(), "--ccp")
FLAG(CreateCFGCleanupPass(), "--cfg-cleanup")
FLAG(CreateCanonicalizeIdsPass(), "--canonicalize-ids")
FLAG(CreateCodeSinkingPass(), "--code-sink")
FLAG(CreateCombineAccessChainsPass(), "--combine-access-chains")
FLAG(CreateCompactIdsPass(), "--compact-ids")
FLAG(CreateConvertRelaxedToHalfPass(), "--convert-relaxed-to-half")
FLAG(CreateCopyPropagateArraysPass(), "--copy-propagate-arrays")
FLAG(CreateDeadBranchElimPass(), "--eliminate-dead-branches")
FLAG(CreateDeadInsertElimPass(), "--eliminate-dead-inserts")
FLAG(CreateDeadVariableEliminationPass(), "--eliminate-dead-variables")
FLAG(CreateDescriptorArrayScalarReplacementPass(), "--descriptor-array-scalar-replacement")
FLAG(CreateDescriptorCompositeScalarReplacementPass(), "--descriptor-composite-scalar-replacement")
FLAG(CreateDescriptorScalarReplacementPass(), "--descriptor-scalar-replacement")
FLAG(CreateEliminateDeadConstantPass(), "--eliminate-dead-const")
FLAG(CreateEliminateDeadFunctionsPass(), "--eliminate-dead-functions")
FLAG(CreateEliminateDeadInputComponentsSafePass(), "--eliminate-dead-input-components")
FLAG(CreateEliminateDeadMembersPass(), "--eliminate-dead-members")
FLAG(CreateFixFuncCallArgumentsPass(), "--fix-func-call-param")
FLAG(CreateFixStorageClassPass(), "--fix-storage-class")
FLAG(CreateFlattenDecorationPass(), "--flatten-decorations")
FLAG(CreateFoldSpecConstantOpAndCompositePass(), "--fold-spec-const-op-composite")
FLAG(CreateFreezeSpecConstantValuePass(), "--freeze-spec-const")
FLAG(CreateGraphicsRobustAccessPass(), "--graphics-robust-access")
FLAG(CreateIfConversionPass(), "--if-conversion")
FLAG(CreateInlineExhaustivePass(), "--inline-entry-points-exhaustive")
FLAG(CreateInlineOpaquePass(), "--inline-entry-points-opaque")
FLAG(CreateInsertExtractElimPass(), "--eliminate-insert-extract")
FLAG(CreateLegalizeMultidimArrayPass(), "--legalize-multidim-array")
FLAG(CreateLocalAccessChainConvertPass(), "--convert-local-access-chains")
FLAG(CreateLocalMultiStoreElimPass(), "--eliminate-local-multi-store")
FLAG(CreateLocalRedundancyEliminationPass(), "--local-redundancy-elimination")
FLAG(CreateLocalSingleBlockLoadStoreElimPass(), "--eliminate-local-single-block")
FLAG(CreateLocalSingleStoreElimPass(), "--eliminate-local-single-store")
FLAG(CreateLoopInvariantCodeMotionPass(), "--loop-invariant-code-motion")
FLAG(CreateLoopPeelingPass(), "--loop-peeling")
FLAG(CreateLoopUnswitchPass(), "--loop-unswitch")
FLAG(CreateMergeReturnPass(), "--merge-return")
FLAG(CreateOpExtInstWithForwardReferenceFixupPass(), "--fix-opextinst-opcodes")
FLAG(CreatePrivateToLocalPass(), "--private-to-local")
FLAG(CreateRedundancyEliminationPass(), "--redundancy-elimination")
FLAG(CreateRelaxFloatOpsPass(), "--relax-float-ops")
FLAG(CreateRemoveDontInlinePass(), "--remove-dont-inline")
FLAG(CreateRemoveDuplicatesPass(), "--remove-duplicates")
FLAG(CreateRemoveUnusedInterfaceVariablesPass(), "--remove-unused-interface-variables")
FLAG(CreateReplaceDescArrayAccessUsingVarIndexPass(), "--replace-desc-array-access-using-var-index")
FLAG(CreateReplaceInvalidOpcodePass(), "--replace-invalid-opcode")
FLAG(CreateResolveBindingConflictsPass(), "--resolve-binding-conflicts")
FLAG(CreateSSARewritePass(), "--ssa-rewrite")
FLAG(CreateSimplificationPass(), "--simplify-instructions")
FLAG(CreateSplitCombinedImageSamplerPass(), "--split-combined-image-sampler")
FLAG(CreateSpreadVolatileSemanticsPass(), "--spread-volatile-semantics")
FLAG(CreateStrengthReductionPass(), "--strength-reduction")
FLAG(CreateStripDebugInfoPass(), "--strip-debug")
FLAG(CreateStripNonSemanticInfoPass(), "--strip-nonsemantic")
FLAG(CreateStripReflectInfoPass(), "--strip-reflect")
FLAG(CreateTrimCapabilitiesPass(), "--trim-capabilities")
FLAG(CreateUnifyConstantPass(), "--unify-const")
FLAG(CreateUpgradeMemoryModelPass(), "--upgrade-memory-model")
FLAG(CreateVectorDCEPass(), "--vector-dce")
FLAG(CreateWorkaround1209Pass(), "--workaround-1209")
FLAG(CreateWrapOpKillPass(), "--wrap-opkill")

FLAG(CreateLoopFissionPass(size_t), "--loop-fission")
FLAG(CreateLoopFusionPass(size_t), "--loop-fusion")
FLAG(CreateLoopUnrollPass(bool fully_unroll, int), fully_unroll ? "--loop-unroll" : "--loop-unroll-partial")
FLAG(CreateModifyMaximalReconvergencePass(bool), "--modify-maximal-reconvergence")
FLAG(CreateReduceLoadSizePass(double), "--reduce-load-size")
FLAG(CreateScalarReplacementPass(uint32_t size_limit), "--scalar-replacement=" + std::to_string(size_limit))
FLAG(CreateStructPackingPass(const char *, const char *), "--struct-packing")
FLAG(CreateSwitchDescriptorSetPass(uint32_t, uint32_t), "--switch-descriptorset")

FACTORY(CreateAggressiveDCEPass(), remove_dead_code(false))
FACTORY(CreateAggressiveDCEPass(bool preserve_interface), remove_dead_code(preserve_interface))
/* The second argument is leave to remove outputs, which spvopt does not take. */
FACTORY(CreateAggressiveDCEPass(bool preserve_interface, bool), remove_dead_code(preserve_interface))
FACTORY(CreateConvertToSampledImagePass(const std::vector<opt::DescriptorSetAndBinding> &descriptor_set_binding_pairs),
        convert_to_sampled_image(descriptor_set_binding_pairs))
FACTORY(CreateSetSpecConstantDefaultValuePass(const BySpecId<std::string> &id_value_map), set_defaults(id_value_map))
FACTORY(CreateSetSpecConstantDefaultValuePass(const BySpecId<std::vector<uint32_t>> &id_value_map),
        set_defaults(id_value_map))

/* These have no flag. */
FACTORY(CreateAnalyzeLiveInputPass(Set *live_locs, Set *live_builtins),
        with_sets(request_for_steps("analyze-live-input", "analyze-live-inputs"),
                  &Request::fills, live_locs, live_builtins))
FACTORY(CreateEliminateDeadOutputStoresPass(Set *live_locs, Set *live_builtins),
        with_sets(request_for_steps("eliminate-dead-output-stores", "dead-output-stores"),
                  &Request::reads, live_locs, live_builtins))
STEPS(CreateEliminateDeadInputComponentsPass(), "eliminate-dead-input-components",
      "dead-input-components{all-stages=1}")
STEPS(CreateEliminateDeadOutputComponentsPass(), "eliminate-dead-output-components", "dead-output-components")
STEPS(CreateInterfaceVariableScalarReplacementPass(), "interface-variable-scalar-replacement",
      "split-interface-variables")
STEPS(CreateInterpolateFixupPass(), "interp-fixup", "trace-addresses")
STEPS(CreateInvocationInterlockPlacementPass(), "dedupe-interlock-invocation", "place-interlocks")
STEPS(CreateNullPass(), "null", "")
STEPS(CreatePropagateLineInfoPass(), "null", "")
STEPS(CreateRedundantLineInfoElimPass(), "null", "")

MISSING(CreateConvertToUntypedPass(), "convert-to-untyped")
MISSING(CreateInstBindlessCheckPass(uint32_t, uint32_t, bool, bool, bool, bool), "inst-bindless-check")
MISSING(CreateInstBuffAddrCheckPass(uint32_t, uint32_t), "inst-buff-addr-check")
MISSING(CreateInstDebugPrintfPass(uint32_t, uint32_t), "inst-debug-printf")
// clang-format on

} // namespace spvtools
