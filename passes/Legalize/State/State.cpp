//===- State.cpp - Values that are not tensors, and variables -------------===//

#include "State.h"

#include "xlac/Support/Constants.h"
#include "xlac/Support/ExternalWeights.h"
#include "xlac/Support/Location.h"

#include "llvm/Support/xxhash.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

//===----------------------------------------------------------------------===//
// Values that are not tensors
//===----------------------------------------------------------------------===//

bool CommonItem::join(const CommonItem &other) {
  if (varies || (!other.varies && !other.elements))
    return false;
  if (other.varies || !elements || elements->size() != other.elements->size()) {
    *this = elements ? CommonItem{true, std::nullopt} : other;
    return true;
  }
  CommonItem before = *this;
  for (auto [own, theirs] : llvm::zip_equal(*elements, *other.elements)) {
    own.range = joinRanges(own.range, theirs.range);
    if (own.size != theirs.size)
      own.size.reset();
  }
  return *this != before;
}

Value State::wrap(Object object) {
  objects.push_back(std::move(object));
  Location loc = entry->getParentOp()->getLoc();
  return tokens.addArgument(NoneType::get(loc.getContext()), loc);
}

InputKind State::getKind(Value value) const {
  if (isTensor(value))
    return InputKind::Tensor;
  if (const auto *handle = getIf<Handle>(value))
    return handle->kind == Handle::Array ? InputKind::Array
                                         : InputKind::Variable;
  return getIf<List>(value) ? InputKind::List : InputKind::Any;
}

StringRef State::describe(InputKind kind) {
  switch (kind) {
  case InputKind::Tensor:
    return "a tensor";
  case InputKind::Any:
    return "a value";
  case InputKind::List:
    return "a TensorList";
  case InputKind::Array:
    return "a TensorArray";
  case InputKind::Variable:
    return "a variable";
  }
  llvm_unreachable("unknown kind of input");
}

std::string State::describe(Value value) const {
  if (isTensor(value))
    return sizes.formatType(value);
  if (const auto *handle = getIf<Handle>(value))
    return llvm::formatv("the handle of '{0}'", getName(handle->cell));
  if (const auto *constant = getIf<Unreadable>(value))
    return llvm::formatv("the constant '{0}', of the unsupported type {1}",
                         constant->name, constant->type);
  if (const auto *table = getIf<TableHandle>(value))
    return llvm::formatv("the table '{0}'", table->name);
  if (getIf<Stack>(value))
    return "a list of variants";
  if (getIf<Ragged>(value))
    return "a ragged tensor in a variant";
  if (getIf<Optional>(value))
    return "an optional";
  const List &list = *getIf<List>(value);
  return "a list of " + xlac::getName(list.type).str() +
         (list.elements ? detail::toText(list.shape.dims) : "");
}

//===----------------------------------------------------------------------===//
// Cells
//===----------------------------------------------------------------------===//

Cell State::getCell(Node &node, const void *key, Site site) {
  auto [found, isNew] = cellNumbers.try_emplace({key, site}, cells.size());
  if (isNew)
    cells.push_back({node.getLoc(), Value()});
  return found->second;
}

Value State::createVariable(Cell cell, ElementsAttr first) {
  OpBuilder builder = OpBuilder::atBlockBegin(entry);
  if (!variableOf.empty())
    builder.setInsertionPointAfterValue(variableOf.back().second);
  Value variable = core::VariableOp::create(
      builder, cells[cell].loc, first.getType(), variableOf.size(), first);
  variableOf.insert({cell, variable});
  return variable;
}

/// Makes the variable of `cell` one with those that other signatures give the
/// same name.
void State::share(Cell cell, const Twine &name) {
  if (!sharedState)
    return;
  auto variable = variableOf.lookup(cell).getDefiningOp<core::VariableOp>();
  core::setSharedName(variable, StringAttr::get(variable.getContext(), name));
}

FailureOr<Cell> State::declareVariable(Node &node, const void *key,
                                       StringAttr name, Value first) {
  Cell cell = getCell(node, key, 0);
  if (!first || cells[cell].value)
    return cell;

  // A variable that is fed starts anew in every run, and so needs no state.
  if (isa<BlockArgument>(first) && first.getParentBlock() == entry) {
    cells[cell].value = first;
    return cell;
  }

  auto constant = first.getDefiningOp<core::ConstantOp>();
  std::optional<Tensor> tensor;
  if (!constant || isString(getDType(first))) {
    tensor = node.getLegalizer().evaluateInFirstRun(first);
    if (!tensor)
      return node.refuse("needs its first value at compile time, but {0}",
                         node.getLegalizer().explainUnknown(first));
  }
  OpBuilder builder = OpBuilder::atBlockBegin(entry);
  core::CoreBuilder atEntry(builder, node.getLoc());
  // No op writes strings, whose bytes would not last until the next run.
  if (isString(getDType(first))) {
    cells[cell].value = atEntry.constant(*tensor);
    return cell;
  }

  ElementsAttr elements =
      tensor ? toAttribute(first.getContext(), *tensor) : constant.getValue();
  if (written.contains(key) || (sharedState && sharedState->contains(name))) {
    if (isa<DenseResourceElementsAttr>(elements))
      elements = toAttribute(first.getContext(), toTensor(elements).clone());
    cells[cell].value = createVariable(cell, elements);
    share(cell, name.getValue());
    return cell;
  }
  cells[cell].value = atEntry.constant(elements);
  markWeight(cells[cell].value);
  cells[cell].frozenKey = key;
  return cell;
}

void State::markWeight(Value constant) const {
  if (!hasExternalWeights || !isFloat(getDType(constant)) ||
      getNumElements(constant) == 0)
    return;
  Location loc = constant.getLoc();
  constant.setLoc(
      markAsWeight(loc, StringAttr::get(loc.getContext(), getNodeName(loc))));
}

static ElementsAttr getZeroWord(Node &node) {
  return toAttribute(node.getLoc().getContext(),
                     Tensor::allocate(DType::U64, {}));
}

/// TensorFlow inlines calls, so a node has a counter for each way to reach it.
Cell State::declareCounter(Node &node) {
  Cell cell = getCell(node, node.getOp().getOperation(), site);
  if (!cells[cell].value)
    cells[cell].value = createVariable(cell, getZeroWord(node));
  return cell;
}

Value State::readSeed(Node &node) {
  Cell cell = getCell(node, /*key=*/this, 0);
  if (!cells[cell].value) {
    cells[cell].value = createVariable(cell, getZeroWord(node));
    read(cell).getDefiningOp<core::VariableOp>().setSeed(true);
    share(cell, "the seed");
  }
  return read(cell);
}

uint64_t State::getStreamKey(Cell counter) {
  auto [entry, isNew] = streamKeys.try_emplace(counter);
  if (isNew) {
    StringRef name = getName(counter);
    entry->second = llvm::xxh3_64bits(name) + streamsOfName[name]++;
    // With counters of their own, signatures would draw the same numbers.
    share(counter, "the stream " + Twine(entry->second));
  }
  return entry->second;
}

Cell State::declareArray(Node &node) {
  return getCell(node, node.getOp().getOperation(), site);
}

StringRef State::getName(Cell cell) const {
  return getNodeName(cells[cell].loc);
}

void State::write(Cell cell, Value value) {
  if (cells[cell].frozenKey)
    written.insert(cells[cell].frozenKey);
  journal.emplace_back(cell, std::exchange(cells[cell].value, value));
}

FailureOr<Value> State::readVariable(Location loc, Cell cell) const {
  if (Value value = read(cell))
    return value;
  return emitError(loc) << "it reads the variable '" << getName(cell)
                        << "', which has no value; give it one with "
                           "--checkpoint, or --feed what is read from it";
}

FailureOr<Value> State::dereference(Location loc, Value value) const {
  const auto *handle = getIf<Handle>(value);
  if (!handle || handle->kind != Handle::Reference)
    return value;
  return readVariable(loc, handle->cell);
}

llvm::MapVector<Cell, Value> State::undo(size_t mark) {
  llvm::MapVector<Cell, Value> last;
  for (Cell cell : llvm::make_first_range(ArrayRef(journal).drop_front(mark)))
    last.try_emplace(cell, read(cell));
  while (journal.size() > mark) {
    auto [cell, old] = journal.pop_back_val();
    cells[cell].value = old;
  }
  return last;
}

void State::assignVariables(OpBuilder &builder) const {
  for (auto [cell, variable] : variableOf)
    if (read(cell) != variable)
      core::AssignOp::create(builder, variable.getLoc(), variable, read(cell));
}

//===----------------------------------------------------------------------===//
// Regions
//===----------------------------------------------------------------------===//

Site State::getSite(Site outer, Operation *op) {
  return sites.try_emplace({outer, op}, sites.size() + 1).first->second;
}

void legalize::fillRegion(Node &node, Region &region, Block *block,
                          ArrayRef<Value> results) {
  block->moveBefore(&region, region.end());
  OpBuilder::InsertionGuard guard(node.getBuilder());
  node.getBuilder().setInsertionPointToEnd(block);
  core::YieldOp::create(node.getBuilder(), node.getLoc(), results);
}
