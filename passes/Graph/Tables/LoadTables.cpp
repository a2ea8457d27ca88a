//===- LoadTables.cpp - Give lookup tables their contents -----------------===//

#include "../Utils/NodeValue.h"
#include "../Variables/SavedValues.h"
#include "../Variables/VariableUses.h"
#include "ContentCopier.h"
#include "VocabularyFiles.h"
#include "xlac/Dialect/Graph/TableAttributes.h"
#include "xlac/Dialect/Graph/Traits.h"
#include "xlac/Passes/Graph/Nodes.h"
#include "xlac/Passes/Graph/Passes.h"
#include "xlac/Passes/Graph/Reachability.h"
#include "xlac/Support/Error.h"
#include "xlac/Support/Location.h"

#include "llvm/ADT/SetVector.h"

namespace xlac {
#define GEN_PASS_DEF_LOADTABLESPASS
#include "xlac/Passes/Graph/Passes.h.inc"
} // namespace xlac

using namespace mlir;
using namespace xlac;

namespace {
/// Keys and values in turn. A later pair overrules an earlier one.
using Contents = SmallVector<Value, 2>;

/// The uses that write a table, for each table by its identity.
using Writes = DenseMap<const void *, SmallVector<TableUse, 1>>;

class TableLoader {
public:
  TableLoader(graph::FuncOp entry, TableUses &uses);

  Expected<Contents> load(graph::NodeOp table);

private:
  Expected<Contents> readSaved(graph::NodeOp table);
  Error apply(TableUse write, graph::NodeOp table, Contents &contents);
  Expected<Contents> findLoose(graph::NodeOp table);
  Expected<Contents> leaveEmpty(graph::NodeOp table);

  graph::FuncOp entry;
  TableUses &uses;
  SmallVector<Operation *> initOps;
  VariableUses variableWrites;
  SavedValues saved;
  Writes initWrites, allWrites;
  /// The nodes that declare each table.
  DenseMap<const void *, llvm::SetVector<Operation *>> declarations;
};

struct LoadTablesPass : xlac::impl::LoadTablesPassBase<LoadTablesPass> {
  void runOnOperation() override;
};
} // namespace

/// The same for all nodes that stand for one table.
static const void *getIdentity(graph::NodeOp table) {
  auto getText = [&](StringRef name) {
    auto text = table.getAttrs().getAs<StringAttr>(name);
    return text ? text.getValue() : "";
  };
  StringRef name = getText("shared_name");
  if (name.empty() && hasFlag(table, "use_node_name_sharing", true))
    name = getNodeName(table.getLoc());
  if (name.empty())
    return table.getOperation();
  return StringAttr::get(table.getContext(), getText("container") + ":" + name)
      .getAsOpaquePointer();
}

/// What fills the tables on loading: the init op of a SavedModel, or else what
/// `tables_initializer()` groups.
static SmallVector<Operation *> findInitOps(graph::FuncOp entry) {
  if (graph::NodeOp initOp = findNamedNode(entry, initOpAttrName))
    return {initOp};
  DenseSet<StringRef> names = {"init_all_tables"};
  if (auto listed = entry->getAttrOfType<ArrayAttr>(tableFillersAttrName))
    for (Attribute name : listed)
      if (auto text = dyn_cast<StringAttr>(name))
        names.insert(text);
  SmallVector<Operation *> nodes;
  for (graph::NodeOp node : entry.getOps<graph::NodeOp>())
    if (names.contains(getNodeName(node.getLoc())))
      nodes.push_back(node);
  return nodes;
}

static DenseSet<Operation *> findAllNeeded(ArrayRef<Operation *> roots) {
  DenseSet<Operation *> needed;
  for (Operation *root : roots)
    needed.insert_range(findNeeded(root));
  return needed;
}

static Writes groupWrites(ArrayRef<TableUse> uses) {
  Writes writes;
  for (const TableUse &use : uses)
    if (hasTrait(use.node, Trait::HasEffect))
      writes[getIdentity(use.table)].push_back(use);
  return writes;
}

TableLoader::TableLoader(graph::FuncOp entry, TableUses &uses)
    : entry(entry), uses(uses), initOps(findInitOps(entry)),
      variableWrites(entry, findAllNeeded(initOps)), saved(entry),
      initWrites(groupWrites(uses.find(initOps))) {
  std::vector<TableUse> all =
      uses.find(llvm::to_vector(llvm::make_pointer_range(*entry.getBody())));
  allWrites = groupWrites(all);
  for (const TableUse &use : all)
    declarations[getIdentity(use.table)].insert(use.table);
}

static Contents createConstants(graph::NodeOp table, TableContents values) {
  OpBuilder builder(table);
  return {createConstant(builder, table.getLoc(), values[0]),
          createConstant(builder, table.getLoc(), values[1])};
}

/// Empty if no checkpoint is meant to hold the table.
Expected<Contents> TableLoader::readSaved(graph::NodeOp table) {
  for (Operation *node : declarations.lookup(getIdentity(table))) {
    auto values = saved.readTable(cast<graph::NodeOp>(node));
    if (!values)
      return values.takeError();
    if (*values)
      return createConstants(table, **values);
  }
  return Contents();
}

static bool isConditional(TableUse use) {
  for (const CallFrame *frame = use.frame; frame; frame = frame->outer)
    if (!frame->isCall())
      return true;
  return llvm::any_of(findNeeded(use.node), [](Operation *op) {
    return isTf1ControlFlow(cast<graph::NodeOp>(op));
  });
}

/// Does to `contents` what `write` does to the table.
Error TableLoader::apply(TableUse write, graph::NodeOp table,
                         Contents &contents) {
  graph::NodeOp node = write.node;
  StringRef op = node.getOp();
  op.consume_back("V2");
  auto refuse = [&](const Twine &reason) {
    return refusal("the " + node.getOp() + " '" + getNodeName(node.getLoc()) +
                   "' writes it, " + reason);
  };
  bool readsFile = op == "InitializeTableFromTextFile";
  if (!readsFile && op != "InitializeTable" && op != "LookupTableImport" &&
      op != "LookupTableInsert")
    return refuse("and that op is not supported");
  if (node.getInputs().size() != (readsFile ? 2 : 3) ||
      node->hasAttr(graph::defectAttrName))
    return refuse("and is malformed");
  // An immutable table that is not filled cannot be read either.
  if (hasTrait(table, Trait::MutableTable) && isConditional(write))
    return refuse("in or after a branch or a loop");

  ContentCopier copier(table, uses, variableWrites);
  Contents inputs;
  for (Value input : node.getInputs().drop_front())
    if (Error error =
            copier.copy({input, write.frame}).moveInto(inputs.emplace_back()))
      return error;
  if (readsFile) {
    auto folder = entry->getAttrOfType<StringAttr>(folderAttrName);
    Expected<TableContents> values = readVocabularyFile(
        table, node, inputs.front(), folder ? folder.getValue() : "");
    if (!values)
      return values.takeError();
    inputs = createConstants(table, *values);
  }
  if (hasTrait(node, Trait::FillsTable))
    contents.clear();
  contents.append(inputs);
  return Error::success();
}

/// A frozen graph does not say what runs on loading. But an immutable table can
/// be filled in only one way, and so can another if only one import has no need
/// of a checkpoint. Empty if there is no such node.
Expected<Contents> TableLoader::findLoose(graph::NodeOp table) {
  bool isMutable = hasTrait(table, Trait::MutableTable);
  if (isMutable && entry->hasAttr(initOpAttrName))
    return Contents();
  Contents found;
  std::string problem;
  for (TableUse write : allWrites.lookup(getIdentity(table))) {
    if (!hasTrait(write.node, Trait::FillsTable))
      continue;
    Contents contents;
    if (Error error = apply(write, table, contents)) {
      problem = toString(std::move(error));
      continue;
    }
    if (!isMutable)
      return contents;
    if (!found.empty())
      return refusal("several nodes fill it, and no init op says which counts");
    found = contents;
  }
  if (!isMutable && !problem.empty())
    return refusal(problem);
  return found;
}

Expected<Contents> TableLoader::leaveEmpty(graph::NodeOp table) {
  if (!hasTrait(table, Trait::MutableTable))
    return refusal("no node of the graph fills it; export the model with the "
                   "table's initializer");
  if (!entry->hasAttr(initializeAttrName))
    return refusal("it has no saved contents; give a checkpoint that holds it "
                   "with --checkpoint PREFIX, or add --initialize-variables to "
                   "leave it empty");
  Expected<std::array<DType, 2>> types = getTableTypes(table);
  if (!types)
    return types.takeError();
  auto getEmpty = [&](DType type) {
    return toNodeValue(table.getContext(), Tensor::allocate(type, {0}));
  };
  return createConstants(table, {getEmpty((*types)[0]), getEmpty((*types)[1])});
}

/// In the order of TensorFlow's loader, which restores before it runs the init
/// op.
Expected<Contents> TableLoader::load(graph::NodeOp table) {
  Contents contents;
  if (Error error = readSaved(table).moveInto(contents))
    return error;
  for (TableUse write : initWrites.lookup(getIdentity(table)))
    if (contents.empty() || hasTrait(table, Trait::MutableTable))
      if (Error error = apply(write, table, contents))
        return error;
  if (contents.empty())
    if (Error error = findLoose(table).moveInto(contents))
      return error;
  return contents.empty() ? leaveEmpty(table) : contents;
}

static void loadTables(graph::FuncOp entry) {
  TableUses uses(entry);
  llvm::SetVector<Operation *> tables;
  auto addNeededBy = [&](Operation *root) {
    for (const TableUse &use : uses.find(root))
      if (hasTrait(use.table, Trait::ImmutableTable | Trait::MutableTable))
        tables.insert(use.table);
  };
  addNeededBy(getReturn(entry));
  if (tables.empty())
    return;

  TableLoader loader(entry, uses);
  // The list grows as it is walked.
  for (size_t next = 0; next < tables.size();) {
    auto table = cast<graph::NodeOp>(tables[next++]);
    if (Expected<Contents> contents = loader.load(table)) {
      table.getInputsMutable().append(*contents);
      // The contents may come from other tables.
      if (table.getParentOp() == entry)
        addNeededBy(table);
    } else {
      NamedAttrList attrs(table.getAttrs());
      attrs.set("_unfilled", StringAttr::get(entry.getContext(),
                                             toString(contents.takeError())));
      table.setAttrsAttr(attrs.getDictionary(entry.getContext()));
    }
  }
}

void LoadTablesPass::runOnOperation() {
  FailureOr<graph::FuncOp> entry = getSelectedEntry(getOperation());
  if (failed(entry))
    return signalPassFailure();
  loadTables(*entry);
  (*entry)->removeAttr(tableFillersAttrName);
  (*entry)->removeAttr(folderAttrName);
}
