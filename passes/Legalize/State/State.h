//===- State.h - Values that are not tensors, and variables ---------------===//
//
// A handle or a list exists only while the graph is lowered. It travels among
// the tensors as an mlir::Value of no tensor type that no op ever uses.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_PASSES_LEGALIZE_STATE_STATE_H
#define XLAC_PASSES_LEGALIZE_STATE_STATE_H

#include "Builders/TextSize.h"
#include "ControlFlow/Growth.h"
#include "Legalizer/Node.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallBitVector.h"
#include "llvm/ADT/StringMap.h"

#include "xlac/Dialect/Core/SharedState.h"

#include <map>
#include <variant>

namespace xlac::legalize {

inline bool isTensor(Value value) {
  return isa<mlir::TensorType>(value.getType());
}

/// Numbers a node together with the calls that lead to it, so it stays the same
/// when the body of a loop is lowered again.
using Site = unsigned;

/// Numbers a place whose content changes: a variable, counter or TensorArray.
using Cell = unsigned;

/// Variables, each by its shared name or else by its node.
using VariableSet = DenseSet<const void *>;

struct Handle {
  /// A reference turns into the variable's value wherever a tensor is needed.
  enum Kind : uint8_t { Resource, Reference, Array };
  Kind kind;
  Cell cell;
};

/// What holds for all the items that a list has been given. The forward pass of
/// a loop pushes shapes and axes for its gradient, which needs them as sizes.
struct CommonItem {
  struct Element {
    /// Nothing if it differs between items, or depends on data.
    std::optional<Size> size;
    Interval range;

    bool operator==(const Element &other) const {
      return size == other.size && range.contains(other.range) &&
             other.range.contains(range);
    }
  };

  /// Whether nothing is known.
  bool varies = false;
  /// Unless it varies, this is empty only while there has been no item.
  std::optional<SmallVector<Element, 0>> elements;

  /// Covers the items of `other` too. Returns whether that is a change.
  bool join(const CommonItem &other);
  bool operator==(const CommonItem &) const = default;
};

/// The shape of the items of a list.
struct ItemShape {
  Dims dims;
  /// The axes along which each item has a size of its own. `dims` has the
  /// greatest, and an item is zero past its own.
  llvm::SmallBitVector ragged;

  bool operator==(const ItemShape &) const = default;
};

/// A TensorList, or what a TensorArray holds.
struct List {
  DType type = DType::F32;
  /// What has been stated of the elements' shape, with -1 for a size that is
  /// open or depends on data.
  std::optional<Dims> statedShape;
  /// Whether no size of that is open, even if some depend on data.
  bool isShapeStated = false;
  Size capacity;
  ItemShape shape;
  /// [capacity, shape...], zero from `length` on. Null while the elements'
  /// shape is open, which means that none has been set.
  Value elements;
  /// Null unless an axis is ragged. [capacity, rank] of i64, with each size of
  /// each item plus one, and zeros for an item that has not been set.
  Value extents;
  /// A scalar i32.
  Value length;
  /// A loop cannot change the capacity. So within loops that are younger than
  /// the list, this scalar i32 follows the capacity that is needed, and the
  /// outermost of them provides it. It is zero elsewhere.
  Value demand;
  /// The greatest value that `demand` may have. It does not depend on data.
  Size maxDemand;
  /// The number of loops around the list's creation.
  int64_t loopDepth = 0;
  /// A negative one sets no limit.
  std::optional<Size> maxLength;
  /// A TensorArray's `dynamic_size`.
  bool growsOnWrite = false;
  CommonItem common;
};

/// A TensorList of variants. Variants.h says what leaves are.
struct Stack {
  /// A value with the layout of the items; null if there has been none.
  Value model;
  /// Whether it is empty, and `model` only what a loop expects to push.
  bool isModelGuessed = false;
  /// A List for each leaf of the items, and one more that only counts them.
  Values columns;
  /// How many items it was made with, none of which had been set.
  Size reserved;
  int64_t loopDepth = 0;
  std::optional<Size> maxLength;
};

/// A ragged tensor in a variant, which may have no ragged dimension.
struct Ragged {
  /// For each ragged dimension, its rows as a vector of i64.
  Values partitions;
  Value values;
  /// A batch is a vector of variants, one for each row. Its partitions are
  /// splits, which find a row at once. Otherwise they are the lengths of the
  /// rows, which can be joined.
  bool isBatch = false;
};

/// The branches of a conditional may each put a value of another type in one
/// optional, so it has a place for each.
struct Optional {
  struct Choice {
    /// The number of the branch that it comes from, if it does.
    std::optional<unsigned> branch;
    /// A scalar bool, which is true for at most one of the choices.
    Value isPresent;
    Values components;
  };
  SmallVector<Choice, 1> choices;
};

struct Table;

/// A lookup table, whose contents never change.
struct TableHandle {
  StringRef name;
  std::shared_ptr<const Table> table;
};

/// A constant of a type that the core dialect lacks.
struct Unreadable {
  StringRef name, type;
};

/// What a loop has been found to do with one of its values or cells.
struct Carried {
  /// For a tensor, or the elements of a list.
  bool changes = false;
  bool changesLength = false;
  bool changesDemand = false;
  /// For a counter, or the length of a list.
  Increment step;
  /// The axes of a tensor, or of the items of a list, whose sizes change.
  std::map<size_t, Growth> growths;
  int64_t capacity = 0;
  /// A further capacity that the list needs, which comes at run time.
  Size room;
  std::optional<ItemShape> itemShape;
  CommonItem common;
  int commonChanges = 0;
  /// For a Stack.
  Value model;
  std::vector<Carried> columns;
};

struct LoopPlan {
  SmallVector<Carried, 0> values;
  llvm::MapVector<Cell, Carried> cells;
  /// The greatest number of iterations, if `--bound` gives it.
  std::optional<int64_t> limit;
};

class State {
public:
  /// Variables are frozen unless they are in `written`, to which write() adds.
  State(mlir::Block *entry, VariableSet &written)
      : entry(entry), written(written) {}

  //===--- Values that are not tensors ------------------------------------===//

  using Object = std::variant<Handle, List, Stack, Ragged, Optional,
                              TableHandle, Unreadable>;

  Value wrap(Object object);

  /// Null if `value` is something else.
  template <typename T>
  const T *getIf(Value value) const {
    if (isTensor(value))
      return nullptr;
    return std::get_if<T>(
        &objects[cast<mlir::BlockArgument>(value).getArgNumber()]);
  }

  /// `Any` for what no op computes on.
  InputKind getKind(Value value) const;

  /// For messages: "a TensorList", "f32[2]".
  static StringRef describe(InputKind kind);
  std::string describe(Value value) const;

  //===--- Cells ----------------------------------------------------------===//

  /// The variable that `node` stands for, which other signatures know as
  /// `name`. `first` may be null.
  FailureOr<Cell> declareVariable(Node &node, const void *key,
                                  mlir::StringAttr name, Value first);
  Cell declareCounter(Node &node);
  Cell declareArray(Node &node);

  /// Marks `constant` as a weight, if it holds floats and the weights are
  /// external. Integers are shapes and indices, which the code is made for.
  void markWeight(Value constant) const;

  /// The seed that the model is started with, which has one cell for all nodes.
  Value readSeed(Node &node);
  /// A number for a counter that no other counter has. It depends on nothing
  /// but the names of the nodes, so it is the same in every compilation.
  uint64_t getStreamKey(Cell counter);

  mlir::Location getLoc(Cell cell) const { return cells[cell].loc; }
  StringRef getName(Cell cell) const;

  /// Null if the cell has no value.
  Value read(Cell cell) const { return cells[cell].value; }
  void write(Cell cell, Value value);

  /// Reports at `loc` a variable that has no value.
  FailureOr<Value> readVariable(mlir::Location loc, Cell cell) const;
  /// The variable's value for a reference, and otherwise `value` itself.
  FailureOr<Value> dereference(mlir::Location loc, Value value) const;

  /// A point to which undo() returns.
  size_t mark() const { return journal.size(); }
  /// Takes back the writes since `mark`, and gives what they had left.
  llvm::MapVector<Cell, Value> undo(size_t mark);

  /// Keeps the variables' values for the next run.
  void assignVariables(mlir::OpBuilder &builder) const;

  //===--- Regions --------------------------------------------------------===//

  /// A block outside the function. It may be abandoned, which the evaluator
  /// would not allow of one that is erased.
  mlir::Block *createBlock() { return &drafts.emplaceBlock(); }

  Site getSite(Site outer, mlir::Operation *op);
  LoopPlan &getPlan(Node &loop) { return plans[getSite(site, loop.getOp())]; }

  /// What other signatures write; nothing if the state is not shared.
  std::optional<core::VariableNames> sharedState;
  bool hasExternalWeights = false;
  SizeTable sizes;
  /// For the atom of a loop's counter: its greatest value, as a formula in the
  /// sizes of the feeds.
  DenseMap<unsigned, Size> ceilings;
  /// For each result of BroadcastGradientArgs that comes at run time: the shape
  /// of its operand and the shape that this is broadcast to, of one rank.
  DenseMap<Value, std::pair<Dims, Dims>> broadcasts;
  /// For the result of each op that makes text.
  DenseMap<Value, TextSize> madeText;
  /// The most tokens or n-grams that --bound has allowed one text so far.
  std::optional<int64_t> tokensPerText;
  /// Of the function that is being lowered.
  Site site = 0;
  int64_t loopDepth = 0;
  /// The number of the innermost branch that is being lowered.
  std::optional<unsigned> branch;

private:
  struct Content {
    mlir::Location loc;
    Value value;
    /// Of a variable that is taken to be frozen.
    const void *frozenKey = nullptr;
  };

  Cell getCell(Node &node, const void *key, Site site);
  Value createVariable(Cell cell, mlir::ElementsAttr first);
  void share(Cell cell, const Twine &name);

  mlir::Block *entry;
  VariableSet &written;
  /// Has an argument for each of `objects`.
  mlir::Block tokens;
  std::deque<Object> objects;
  SmallVector<Content> cells;
  DenseMap<std::pair<const void *, Site>, Cell> cellNumbers;
  SmallVector<std::pair<Cell, Value>> journal;
  llvm::MapVector<Cell, Value> variableOf;
  DenseMap<Cell, uint64_t> streamKeys;
  /// How many of those there are for each name, which functions may repeat.
  llvm::StringMap<uint64_t> streamsOfName;
  DenseMap<std::pair<Site, mlir::Operation *>, Site> sites;
  std::map<Site, LoopPlan> plans;
  mlir::Region drafts;
};

/// Makes `block` the body of `region`, and ends it with a yield of `results`.
void fillRegion(Node &node, mlir::Region &region, mlir::Block *block,
                ArrayRef<Value> results);

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_STATE_STATE_H
