//===- Table.cpp - Lookup tables ------------------------------------------===//
//
// `load-tables` has given each table its contents as further inputs, so a table
// is a set of constants.
//
//===----------------------------------------------------------------------===//

#include "Builders/Dictionary.h"
#include "State/State.h"

#include "xlac/Support/Location.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

struct legalize::Table {
  enum Kind : uint8_t { Immutable, Mutable, Dense };

  Kind kind = Immutable;
  Shape keyShape, valueShape;
  /// [entries, parts] and [entries, valueShape...].
  Tensor keys, values;
  /// The rows that mark the empty and the deleted buckets of a dense table.
  SmallVector<Tensor, 2> markers;
  /// The keys and values of its buckets, if it was given those.
  SmallVector<Tensor, 2> buckets;
  std::optional<Dictionary> dictionary;
};

//===----------------------------------------------------------------------===//
// Declaring a table
//===----------------------------------------------------------------------===//

static Shape concatShapes(ArrayRef<int64_t> front, ArrayRef<int64_t> back) {
  return llvm::to_vector<4>(llvm::concat<const int64_t>(front, back));
}

static FailureOr<Shape> getValueShape(Node &node) {
  auto stated = node.getOp().getAttrs().getAs<graph::ShapeAttr>("value_shape");
  if (!stated)
    return Shape();
  if (!stated.getDims() || stated.getDims().size() > 1 ||
      !isWithinLimits(stated.getDims().asArrayRef()))
    return node.refuse("needs a scalar or a vector for its value_shape");
  return Shape(stated.getDims().asArrayRef());
}

static LogicalResult readMarkers(Node &node, Table &table) {
  for (StringRef name : {"empty_key", "deleted_key"}) {
    if (!node.has(name))
      continue;
    Tensor marker = XLAC_TRY(node.evaluateInput(name));
    if (marker.getNumElements() == 0 ||
        (!table.markers.empty() &&
         marker.getShape() != ArrayRef(table.keyShape)))
      return node.refuse("needs an empty_key and a deleted_key of one shape, "
                         "which is not empty");
    table.keyShape = Shape(marker.getShape());
    table.markers.push_back(marker.reshape({1, marker.getNumElements()}));
  }
  return success();
}

/// The elements of all `tensors`, one after another.
static Tensor join(ArrayRef<Tensor> tensors, ArrayRef<int64_t> shape) {
  if (tensors.size() == 1)
    return tensors.front().reshape(shape);
  Tensor joined = Tensor::allocate(tensors.front().getDType(), shape);
  char *next = joined.getMutableBytes().data();
  for (const Tensor &tensor : tensors)
    next = llvm::copy(tensor.getBytes(), next);
  return joined;
}

/// Whether makeStrings() takes `tensor`, if it holds strings.
static bool fitsConstant(const Tensor &tensor) {
  size_t bytes = 0;
  if (isString(tensor.getDType()))
    for (StringRef text : tensor.getElements<StringRef>())
      bytes += text.size();
  return bytes < std::numeric_limits<int32_t>::max();
}

/// Sets the keys and values of `table` to all that it is given.
static LogicalResult readContents(Node &node, Table &table) {
  ArrayRef<Value> contents = node.getInputs("contents");
  if (contents.empty() || contents.size() % 2 != 0)
    return node.refuse("needs the keys and values that load-tables gives it");
  DType keyType = table.markers.empty() ? node.getType("key_dtype")
                                        : table.markers.front().getDType(),
        valueType = node.getType("value_dtype");
  int64_t parts = getNumElements(table.keyShape), total = 0;
  SmallVector<Tensor> allKeys, allValues;
  for (; !contents.empty(); contents = contents.drop_front(2)) {
    Tensor keys = XLAC_TRY(node.evaluate(contents[0], "its keys")),
           values = XLAC_TRY(node.evaluate(contents[1], "its values"));
    int64_t count = keys.getNumElements() / parts;
    if (keys.getDType() != keyType || values.getDType() != valueType ||
        keys.getNumElements() != count * parts ||
        std::cmp_not_equal(values.getNumElements(),
                           llvm::SaturatingMultiply<uint64_t>(
                               count, getNumElements(table.valueShape))))
      return node.refuse(
          "maps {0}{1} to {2}{3}, but is filled with {4} and {5}", keyType,
          table.keyShape, valueType, table.valueShape, contents[0],
          contents[1]);
    total += count;
    allKeys.push_back(keys);
    allValues.push_back(values);
  }
  if (total > PerfectHash::maxWords)
    return node.refuse("has more than {0} entries", PerfectHash::maxWords);
  table.keys = join(allKeys, {total, parts});
  table.values = join(allValues, concatShapes(total, table.valueShape));
  if (!fitsConstant(table.keys) || !fitsConstant(table.values))
    return node.refuse("has 2 GiB of text or more in its keys or its values");
  if (table.kind == Table::Dense && allKeys.size() == 1 &&
      allKeys.front().getRank() == 2)
    table.buckets = {allKeys.front(), allValues.front()};
  return success();
}

/// Leaves one entry for each key, with the last of its values.
static LogicalResult dropRepeats(Node &node, Table &table) {
  std::vector<int64_t> firsts = findFirstRows(table.keys), lasts(firsts.size());
  for (auto [row, first] : llvm::enumerate(firsts)) {
    if (table.kind == Table::Immutable && std::cmp_not_equal(row, first) &&
        !areRowsEqual(table.values, first, table.values, row))
      return node.refuse("is filled with different values for one key, in its "
                         "entries {0} and {1}, counted from 1",
                         first + 1, row + 1);
    lasts[first] = row;
  }
  std::vector<int64_t> rows;
  for (auto [row, first] : llvm::enumerate(firsts))
    if (std::cmp_equal(row, first) &&
        llvm::none_of(table.markers, [&](const Tensor &marker) {
          return areRowsEqual(table.keys, first, marker, 0);
        }))
      rows.push_back(lasts[row]);
  if (rows.size() < firsts.size()) {
    table.keys = takeRows(table.keys, rows);
    table.values = takeRows(table.values, rows);
  }
  return success();
}

static Outputs lowerTable(Node &node, Table::Kind kind) {
  if (node.has("_unfilled"))
    return node.refuse("cannot be filled at compile time: {0}",
                       node.getString("_unfilled"));
  auto table = std::make_shared<Table>();
  table->kind = kind;
  table->valueShape = XLAC_TRY(getValueShape(node));
  if (kind == Table::Dense)
    XLAC_TRY(readMarkers(node, *table));
  XLAC_TRY(readContents(node, *table));
  XLAC_TRY(dropRepeats(node, *table));
  table->dictionary.emplace(node, table->keys, table->values);
  return node.getState().wrap(
      TableHandle{getNodeName(node.getLoc()), std::move(table)});
}

//===----------------------------------------------------------------------===//
// Using a table
//===----------------------------------------------------------------------===//

static FailureOr<TableHandle> getHandle(Node &node) {
  Value input = node.getInput("table");
  if (const auto *handle = node.getState().getIf<TableHandle>(input))
    return *handle;
  return node.refuse("needs a table for its input 'table', but has {0}",
                     node.getState().describe(input));
}

static LogicalResult checkTypes(Node &node, const TableHandle &handle,
                                DType keyType, DType valueType) {
  const Table &table = *handle.table;
  if (keyType == table.keys.getDType() && valueType == table.values.getDType())
    return success();
  return node.refuse("maps {0} to {1}, but the table '{2}' maps {3} to {4}",
                     keyType, valueType, handle.name, table.keys.getDType(),
                     table.values.getDType());
}

/// A tensor for each part of the keys, with an element for each key.
static FailureOr<Values> splitKeys(Node &node, const Table &table) {
  Value keys = node.getInput("keys");
  Dims dims = node.getDims(keys);
  int64_t parts = getNumElements(table.keyShape);
  // A dense table takes one key for each position of the first axis.
  Size count = dims.empty() ? 1 : dims.front();
  if ((!table.keyShape.empty() &&
       (dims.empty() || !node.requireEqual(dims.back(), parts))) ||
      (table.kind == Table::Dense &&
       !node.requireEqual(node.getCount(keys), count * parts)))
    return node.refuse("needs a list of keys of the shape {0}, but has {1}",
                       table.keyShape, keys);
  if (table.keyShape.empty())
    return Values{keys};
  dims = node.getDims(keys);
  dims.pop_back();
  Values split;
  for (int64_t part : llvm::seq(parts))
    split.push_back(
        node.reshape(node.sliceAxis(keys, dims.size(), part, 1), dims));
  return split;
}

/// The value of each key if it is unknown.
static FailureOr<Value> getFallback(Node &node, const Table &table, Dims dims) {
  Value given = node.getInput("default_value");
  Dims valueDims = table.valueShape;
  dims = dims.join(valueDims);
  bool isSingle = getRank(given) == std::ssize(valueDims);
  if (!node.requireEqual(node.getDims(given), isSingle ? valueDims : dims))
    return node.refuse("needs a default_value of the shape {0} or {1}, but has "
                       "{2}",
                       valueDims, dims, given);
  dims = node.resolve(dims);
  // Only these tables look past the first of several defaults.
  if (isSingle || table.kind == Table::Mutable || getNumElements(given) == 0)
    return node.broadcastTo(given, dims);
  for (int64_t axis : llvm::seq(getRank(given) - std::ssize(valueDims)))
    given = node.gather(given, node.integerSplat(DType::I32, {1}, 0), axis);
  return node.broadcastTo(given, dims);
}

static Outputs lowerFind(Node &node) {
  TableHandle handle = XLAC_TRY(getHandle(node));
  const Table &table = *handle.table;
  XLAC_TRY(checkTypes(node, handle, getDType(node.getInput("keys")),
                      getDType(node.getInput("default_value"))));
  Values parts = XLAC_TRY(splitKeys(node, table));
  Value fallback =
      XLAC_TRY(getFallback(node, table, node.getDims(parts.front())));
  for (const Tensor &marker : table.markers) {
    Tensor flat = marker.reshape({marker.getNumElements()});
    Values repeated;
    for (int64_t part : llvm::seq(flat.getNumElements()))
      repeated.push_back(
          node.broadcastTo(makeConstant(node, takeRows(flat, part).reshape({})),
                           node.getDims(parts.front())));
    node.checkAtRunTime(matchParts(node, parts, repeated).apply(UnaryKind::Not),
                        "a key is the table's empty_key or deleted_key");
  }
  return table.dictionary->find(node, parts, fallback);
}

static Outputs lowerSize(Node &node) {
  TableHandle handle = XLAC_TRY(getHandle(node));
  return node.integerSplat(DType::I64, {},
                           handle.table->keys.getShape().front());
}

static Outputs lowerExport(Node &node) {
  TableHandle handle = XLAC_TRY(getHandle(node));
  const Table &table = *handle.table;
  XLAC_TRY(
      checkTypes(node, handle, node.getType("Tkeys"), node.getType("Tvalues")));
  if (table.kind != Table::Dense)
    return Values{
        makeConstant(node, table.keys.reshape({table.keys.getNumElements()})),
        makeConstant(node, table.values)};
  if (table.buckets.empty())
    return node.refuse("gives the buckets of the table '{0}', which are known "
                       "only if it is restored and then left as it is",
                       handle.name);
  return Values{makeConstant(node, table.buckets[0]),
                makeConstant(node, table.buckets[1])};
}

/// The table has its contents already, so filling it again does nothing.
static Outputs lowerFill(Node &node) {
  TableHandle handle = XLAC_TRY(getHandle(node));
  if (handle.table->kind != Table::Immutable)
    return node.refuse(
        "writes the table '{0}', but a compiled table cannot change; fetch "
        "only what reads the table, or leave it to TensorFlow with --partition",
        handle.name);
  return Values();
}

void legalize::registerTableOps(OpRegistry &ops) {
  auto addTable = [&](StringRef names, Table::Kind kind, StringRef inputs,
                      StringRef attrs) {
    ops.addSized(names, inputs + "contents: {any string}...",
                 "key_dtype: {index string}, value_dtype: {any string}, " +
                     attrs +
                     "container?: string, shared_name?: string, "
                     "use_node_name_sharing?: bool, _unfilled?: string",
                 [kind](Node &node) { return lowerTable(node, kind); });
  };
  addTable("HashTable HashTableV2 AnonymousHashTable", Table::Immutable, "",
           "");
  addTable("MutableHashTable MutableHashTableV2 AnonymousMutableHashTable",
           Table::Mutable, "", "");
  addTable("MutableHashTableOfTensors MutableHashTableOfTensorsV2 "
           "AnonymousMutableHashTableOfTensors",
           Table::Mutable, "", "value_shape?: shape, ");
  StringRef dense = "value_shape?: shape, initial_num_buckets?: int, "
                    "max_load_factor?: float, ";
  addTable("MutableDenseHashTable", Table::Dense, "empty_key: key_dtype[0-1], ",
           dense);
  addTable("MutableDenseHashTableV2 AnonymousMutableDenseHashTable",
           Table::Dense,
           "empty_key: key_dtype[0-1], deleted_key: key_dtype[0-1], ", dense);

  StringRef table = "any table: {any}";
  StringRef types = "Tin: {index string}, Tout: {any string}";
  ops.addSized("LookupTableFind LookupTableFindV2",
               table + ", keys: Tin, default_value: Tout", types, lowerFind);
  ops.addSized("LookupTableSize LookupTableSizeV2", table, "", lowerSize);
  ops.addSized("LookupTableExport LookupTableExportV2", table,
               "Tkeys: {index string}, Tvalues: {any string}", lowerExport);
  ops.addSized("LookupTableImport LookupTableImportV2",
               table + ", keys: Tin, values: Tout", types, lowerFill);
  ops.addSized("InitializeTable InitializeTableV2",
               table + ", keys: Tkey[1], values: Tval[1]",
               "Tkey: {index string}, Tval: {any string}", lowerFill);
  ops.addSized("InitializeTableFromTextFile InitializeTableFromTextFileV2",
               table + ", filename: {string}[0]",
               "key_index: int, value_index: int, vocab_size?: int, "
               "delimiter?: string, offset?: int",
               lowerFill);
}
