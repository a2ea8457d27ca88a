//===- Dictionary.cpp - Constant values that are found by their keys ------===//

#include "Dictionary.h"

#include "Remember.h"
#include "Text.h"

#include "xlac/Reference/Evaluate.h"
#include "xlac/Support/FarmHash.h"

#include <numeric>

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

//===----------------------------------------------------------------------===//
// Rows at compile time
//===----------------------------------------------------------------------===//

template <typename T>
static ArrayRef<T> getRow(ArrayRef<T> all, int64_t rowCount, int64_t row) {
  size_t length = all.size() / rowCount;
  return all.slice(row * length, length);
}

bool legalize::areRowsEqual(const Tensor &lhs, int64_t lhsRow,
                            const Tensor &rhs, int64_t rhsRow) {
  int64_t lhsCount = lhs.getShape().front(), rhsCount = rhs.getShape().front();
  if (isString(lhs.getDType()))
    return getRow(lhs.getElements<StringRef>(), lhsCount, lhsRow) ==
           getRow(rhs.getElements<StringRef>(), rhsCount, rhsRow);
  return getRow(lhs.getBytes(), lhsCount, lhsRow) ==
         getRow(rhs.getBytes(), rhsCount, rhsRow);
}

Tensor legalize::takeRows(const Tensor &tensor, ArrayRef<int64_t> rows) {
  Shape shape(tensor.getShape());
  int64_t count = std::exchange(shape.front(), std::ssize(rows));
  Tensor taken = Tensor::allocate(tensor.getDType(), shape);
  if (rows.empty())
    return taken;
  const char *first = tensor.getBytes().data();
  char *next = taken.getMutableBytes().data();
  // With a constant length, the loads of many rows overlap.
  auto copy = [&](auto length) {
    for (int64_t row : rows)
      std::memcpy(std::exchange(next, next + length), first + row * length,
                  length);
  };
  int64_t length = tensor.getByteSize() / count;
  if (length == sizeof(int64_t))
    copy(std::integral_constant<int64_t, sizeof(int64_t)>());
  else if (length == sizeof(StringRef))
    copy(std::integral_constant<int64_t, sizeof(StringRef)>());
  else if (length > 0)
    copy(length);
  return taken;
}

/// A u64 for each key. Keys of one integer all have different ones.
static std::vector<uint64_t> digestRows(const Tensor &keys) {
  std::vector<uint64_t> digests(keys.getShape().front());
  int64_t parts = keys.getShape().back();
  auto add = [&](size_t index, uint64_t word) {
    uint64_t &digest = digests[index / parts];
    digest = scramble(digest) + word;
  };
  if (isString(keys.getDType())) {
    for (auto [index, text] : llvm::enumerate(keys.getElements<StringRef>()))
      add(index, farm_fingerprint64(text.data(), text.size()));
    return digests;
  }
  Tensor wide = convert(keys, DType::I64);
  for (auto [index, word] : llvm::enumerate(wide.getElements<uint64_t>()))
    add(index, word);
  return digests;
}

/// The same at run time.
static Expr digestParts(Node &node, ArrayRef<Value> parts) {
  auto toWord = [&](Value part) {
    Expr x(node, part);
    return isString(x.getDType()) ? x.apply(UnaryKind::Fingerprint)
                                  : x.to(DType::I64).to(DType::U64);
  };
  Expr digest = toWord(parts.front());
  for (Value part : parts.drop_front())
    digest = scramble(digest) + toWord(part);
  return digest;
}

/// The ascending rows of each digest that has several.
static std::vector<Shape> findCollisions(ArrayRef<uint64_t> digests) {
  std::vector<std::pair<uint64_t, int64_t>> sorted;
  sorted.reserve(digests.size());
  for (auto [row, digest] : llvm::enumerate(digests))
    sorted.emplace_back(digest, row);
  std::ranges::sort(sorted);
  std::vector<Shape> groups;
  for (size_t next = 1; next < sorted.size(); ++next) {
    auto [digest, row] = sorted[next - 1];
    if (sorted[next].first != digest)
      continue;
    if (groups.empty() || groups.back().back() != row)
      groups.push_back({row});
    groups.back().push_back(sorted[next].second);
  }
  return groups;
}

std::vector<int64_t> legalize::findFirstRows(const Tensor &keys) {
  std::vector<int64_t> firsts(keys.getShape().front());
  std::iota(firsts.begin(), firsts.end(), 0);
  for (ArrayRef<int64_t> rows : remember<findCollisions>(digestRows(keys))) {
    SmallVector<int64_t> distinct;
    for (int64_t row : rows) {
      const int64_t *same = llvm::find_if(distinct, [&](int64_t earlier) {
        return areRowsEqual(keys, earlier, keys, row);
      });
      firsts[row] = same == distinct.end() ? distinct.emplace_back(row) : *same;
    }
  }
  return firsts;
}

//===----------------------------------------------------------------------===//
// Building and searching
//===----------------------------------------------------------------------===//

Value legalize::makeConstant(Node &node, const Tensor &tensor) {
  if (isString(tensor.getDType()))
    return makeStrings(node, tensor.getElements<StringRef>(),
                       tensor.getShape());
  return node.constant(tensor);
}

Expr legalize::matchParts(Node &node, ArrayRef<Value> lhs,
                          ArrayRef<Value> rhs) {
  Value all;
  for (auto [left, right] : llvm::zip_equal(lhs, rhs)) {
    Value same = node.compare(Predicate::Eq, left, right);
    all = all ? node.binary(BinaryKind::And, all, same) : same;
  }
  return {node, all};
}

/// Most tables hold small numbers as i64. Half the bytes miss the caches less.
static Value store(Node &node, const Tensor &tensor) {
  bool isNarrow = tensor.getDType() == DType::I64 &&
                  llvm::all_of(tensor.getElements<int64_t>(), llvm::isInt<32>);
  return makeConstant(node, isNarrow ? convert(tensor, DType::I32) : tensor);
}

static Value load(Node &node, Value stored, Value slot, DType type) {
  Value taken = node.gather(stored, slot, 0);
  return getDType(taken) == type ? taken : node.convert(taken, type);
}

/// The number of slots from the least to the greatest of some integer keys, if
/// so few of them would be spare that no hash is needed.
static std::optional<int64_t> findSpan(ArrayRef<uint64_t> keys,
                                       int64_t &least) {
  auto [low, high] = std::ranges::minmax(
      keys, {}, [](uint64_t key) { return static_cast<int64_t>(key); });
  if (high - low > keys.size() + keys.size() / 4 + 16)
    return std::nullopt;
  least = static_cast<int64_t>(low);
  return high - low + 1;
}

void Dictionary::addLayer(Node &node, const Tensor &keys, const Tensor &values,
                          ArrayRef<int64_t> rows, ArrayRef<uint64_t> digests) {
  Layer &layer = layers.emplace_back();
  std::vector<uint64_t> words;
  for (int64_t row : rows)
    words.push_back(digests[row]);
  int64_t parts = keys.getShape().back();
  std::optional<int64_t> span;
  if (parts == 1 && !isString(keys.getDType()))
    span = findSpan(words, layer.least);
  std::vector<int64_t> slots;
  if (span)
    for (uint64_t word : words)
      slots.push_back(static_cast<int64_t>(word - layer.least));
  else
    layer.hash.emplace(node, words, slots);

  std::vector<int64_t> order(span ? *span : layer.hash->getSlotCount(),
                             rows.front());
  for (auto [slot, row] : llvm::zip_equal(slots, rows))
    order[slot] = row;
  layer.values = store(node, takeRows(values, order));
  if (span == std::ssize(rows))
    return;
  Tensor flat = keys.reshape({keys.getNumElements()});
  for (int64_t &index : order)
    index *= parts;
  for (int64_t part = 0; part < parts; ++part) {
    layer.keys.push_back(store(node, takeRows(flat, order)));
    for (int64_t &index : order)
      ++index;
  }
}

Dictionary::Dictionary(Node &node, const Tensor &keys, const Tensor &values) {
  std::vector<uint64_t> digests = digestRows(keys);
  std::vector<size_t> layerOf(digests.size());
  for (ArrayRef<int64_t> rows : remember<findCollisions>(digests))
    for (auto [layer, row] : llvm::enumerate(rows))
      layerOf[row] = layer;
  std::vector<std::vector<int64_t>> layerRows;
  for (auto [row, layer] : llvm::enumerate(layerOf)) {
    layerRows.resize(std::max(layerRows.size(), layer + 1));
    layerRows[layer].push_back(row);
  }
  for (ArrayRef<int64_t> rows : layerRows)
    addLayer(node, keys, values, rows, digests);
}

Value Dictionary::find(Node &node, ArrayRef<Value> parts,
                       Value fallback) const {
  Expr digest = digestParts(node, parts);
  Value result = fallback;
  for (const Layer &layer : layers) {
    // A gather clamps the slot of a key that is out of range.
    Expr slot =
        layer.hash
            ? layer.hash->findSlot(digest)
            : digest.apply(
                  BinaryKind::Sub,
                  node.integerSplat(DType::U64, digest.getDims(), layer.least));
    Value index = layer.hash ? slot : slot.to(DType::I64);
    auto candidate = llvm::map_to_vector(layer.keys, [&](Value stored) {
      return load(node, stored, index, getDType(parts.front()));
    });
    Value isFound = candidate.empty()
                        ? slot < slot.splatSize(node.getDim(layer.values, 0))
                        : matchParts(node, parts, candidate);
    result = node.select(node.broadcast(isFound, node.getDims(fallback),
                                        getSequence(getRank(isFound))),
                         load(node, layer.values, index, getDType(fallback)),
                         result);
  }
  return result;
}
