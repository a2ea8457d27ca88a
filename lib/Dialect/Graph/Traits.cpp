//===- Traits.cpp - What is known about a TensorFlow op -------------------===//

#include "xlac/Dialect/Graph/Traits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/GlobPattern.h"

#include <vector>

using namespace xlac;
using enum Trait;

namespace {
struct Row {
  /// Patterns as in a shell, separated by spaces. A `*` takes in the versions
  /// and variants of an op, including those that TensorFlow may still add.
  llvm::StringLiteral ops;
  Trait traits;
};
} // namespace

// Combinations that several rows share.
static constexpr Trait identity =
    Identity | Forwards | KeepsElements | KeepsShape;
static constexpr Trait flow = Tf1ControlFlow | Forwards;
static constexpr Trait writer = UsesState | WritesVariable | HasEffect;
static constexpr Trait observer = UsesState | OnlyObserves;

/// An op has the traits of the first row that matches it, and no others. So an
/// exception comes before the pattern from which it departs.
static constexpr Row rows[] = {
    // Sources and identities.
    {"Const stablehlo.constant", Constant},
    {"Placeholder PlaceholderV2", Placeholder | DeclaresFeed},
    {"PlaceholderWithDefault", DeclaresFeed | KeepsElements},
    {"Identity", identity | CopiesInputs},
    {"RefIdentity", identity | Reference},
    {"IdentityN", CopiesInputs | KeepsElements},
    {"StopGradient", KeepsElements | KeepsShape},
    {"Squeeze", KeepsElements},

    // Calls, branches and loops.
    {"PartitionedCall XlaCallModule func.call stablehlo.composite", Call},
    {"StatefulPartitionedCall", Call | UsesState},
    {"StatelessIf stablehlo.if", If},
    {"If", If | UsesState},
    {"StatelessCase stablehlo.case", Case},
    {"Case", Case | UsesState},
    {"StatelessWhile stablehlo.while", While},
    {"While", While | UsesState},

    // The control flow of TensorFlow 1.
    {"Switch", flow | Switch | KeepsShape},
    {"RefSwitch", flow | Switch | KeepsShape | Reference},
    {"_SwitchN", flow | SwitchN | KeepsShape},
    {"Merge", flow | Merge},
    {"RefMerge", flow | Merge | Reference},
    {"Enter", flow | Enter | KeepsShape | UsesState},
    {"RefEnter", flow | Enter | KeepsShape | UsesState | Reference},
    {"Exit", flow | Exit | KeepsShape},
    {"RefExit", flow | Exit | KeepsShape | Reference},
    {"NextIteration", flow | NextIteration | KeepsShape},
    {"RefNextIteration", flow | NextIteration | KeepsShape | Reference},
    {"Ref*", Reference},
    {"LoopCond", Tf1ControlFlow | LoopCond},
    {"ControlTrigger", Tf1ControlFlow},

    // Random numbers. A generator keeps its counter in a variable.
    {"StatelessRandomGet*", None},
    {"Stateless*{Multinomial,Random,TruncatedNormal}*", Random},
    {"Stateful*{Random,TruncatedNormal}* Stateful{StandardNormal,Uniform}*",
     writer | Random},
    {"Stateful*", writer},
    {"Rng*", WritesVariable | HasEffect},
    {"Multinomial Random* {,Parameterized}TruncatedNormal*", observer | Random},

    // Variables.
    {"VarHandleOp", ResourceVariable},
    {"Variable VariableV2", ReferenceVariable},
    {"ReadVariableOp ResourceGather*", observer | ReadsVariable},
    {"DisableCopyOnRead VariableShape", InspectsVariable},
    {"IsVariableInitialized VarIsInitializedOp",
     InspectsVariable | TestsInitialized | Auxiliary},
    {"Assign AssignVariableOp", writer | Assigns | Auxiliary},
    {"Assign*", writer | Auxiliary},
    {"{,Resource}{,Sparse}Apply*", writer | WritesSlots | Auxiliary},
    {"ScatterNd", None},
    {"ScatterNdNonAliasingAdd", UsesState},
    {"{,Resource}{CountUpTo,Scatter}* ResourceStridedSliceAssign", writer},
    {"StridedSliceAssign", WritesVariable | HasEffect},
    {"Resource*", UsesState},

    // Lookup tables.
    {"{,Anonymous}HashTable*", Table | ImmutableTable | OnlyObserves},
    {"{,Anonymous}Mutable*HashTable*", Table | MutableTable},
    {"LookupTable{Export,Find,Size}{,V2}", ReadsTable | OnlyObserves},
    {"InitializeTable*", FillsTable | HasEffect | Auxiliary},
    {"LookupTableImport*", FillsTable | ImportsTable | HasEffect},
    {"LookupTable{Insert,Remove}*", HasEffect},

    // Lists and stacks.
    {"TensorList{Concat,Gather,Stack}*", List | JoinsList},
    {"TensorList*", List},
    {"EmptyTensorList", List},
    {"TensorArray{Concat,Gather,Stack}*", List | JoinsList | UsesState},
    {"TensorArray*", List | UsesState},
    {"Stack*", UsesState},

    // Saving, logging and checking, and other effects.
    {"Restore RestoreSlice RestoreV2", Restores | Auxiliary},
    {"NoOp Restore*", Auxiliary},
    {"Assert* MergeV2Checkpoints Save* Write*Summary*", HasEffect | Auxiliary},
    {"Print", Prints | KeepsShape},
    {"PrintV2", Prints | Auxiliary},
    {"Print*", Prints},
    {"CheckNumerics* DestroyResourceOp EagerPyFunc PyFunc "
     "Queue{Close,Dequeue,Enqueue}* Write* custom_call@shape_assertion",
     HasEffect},

    // Shapes and values.
    {"OnesLike Rank Shape ShapeN Size ZerosLike", ReadsOnlyShapes},
    {"All Any Equal Greater{,Equal} Is{Finite,Inf,Nan} Less{,Equal} "
     "Logical{And,Not,Or} NotEqual",
     GivesBool},
    {"AsString", FormatsText | KeepsShape},
    {"StringFormat StringJoin", FormatsText},
    {"Cast {Decode,Encode}Base64 {,Static}Regex{FullMatch,Replace} "
     "String{Length,Lower,Strip,ToNumber,Upper} StringToHashBucket*",
     KeepsShape},

    // The name of a custom call is its author's, and tells nothing.
    {"custom_call@*", None},

    // What a word within its name tells about any other op.
    {"*{Random,TruncatedNormal}*", Random | UsesState},
    {"*Multinomial*", Random},
    {"*HashTable*", Table},
    {"*Summary*", Auxiliary},
};

static Trait findTraits(StringRef op) {
  static const auto patterns = [] {
    constexpr size_t maxAlternatives = 8;
    std::vector<std::pair<llvm::GlobPattern, Trait>> compiled;
    for (const Row &row : rows)
      for (StringRef text : llvm::split(row.ops, ' '))
        compiled.emplace_back(
            cantFail(llvm::GlobPattern::create(text, maxAlternatives)),
            row.traits);
    return compiled;
  }();
  for (const auto &[pattern, traits] : patterns)
    if (pattern.match(op))
      return traits;
  return None;
}

bool xlac::hasTrait(StringRef op, Trait traits) {
  // A graph has many nodes but few ops. Each thread matches an op only once,
  // and needs no lock.
  thread_local llvm::StringMap<Trait> known;
  auto [entry, isNew] = known.try_emplace(op);
  if (isNew)
    entry->second = findTraits(op);
  return (llvm::to_underlying(entry->second) & llvm::to_underlying(traits)) !=
         0;
}
