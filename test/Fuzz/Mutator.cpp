//===- Mutator.cpp - Changes one field of a GraphDef at a time ------------===//
//
// Changed bytes seldom get past the parser of protocol buffers, and a changed
// field does.
//
//===----------------------------------------------------------------------===//

#include "TensorFlow.pb.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/text_format.h>
#include <random>

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::Reflection;

namespace {
/// A field that is set, or one element of it.
struct Site {
  Message *message;
  const FieldDescriptor *field;
  int index;
};

class Mutator {
public:
  explicit Mutator(unsigned seed) : random(seed) {}

  size_t draw(size_t count) { return random() % count; }
  void mutate(Message &root);

private:
  void findSites(Message &message);
  int64_t change(int64_t number);
  std::string change(std::string text, const FieldDescriptor *field);
  void change(const Site &site);
  void resize(const Site &site);

  std::minstd_rand random;
  std::vector<Site> sites;
};

struct Silence : google::protobuf::io::ErrorCollector {
  void AddError(int, int, const std::string &) override {}
};
} // namespace

static std::string getString(const Site &site) {
  const Reflection &access = *site.message->GetReflection();
  return site.field->is_repeated()
             ? access.GetRepeatedString(*site.message, site.field, site.index)
             : access.GetString(*site.message, site.field);
}

void Mutator::findSites(Message &message) {
  const Reflection &access = *message.GetReflection();
  std::vector<const FieldDescriptor *> fields;
  access.ListFields(message, &fields);
  for (const FieldDescriptor *field : fields) {
    bool isList = field->is_repeated();
    // Long lists of weights would crowd out all else.
    int count = isList ? access.FieldSize(message, field) : 1;
    if (!field->message_type())
      count = std::min(count, 8);
    for (int index = 0; index < count; ++index) {
      sites.push_back({&message, field, index});
      if (field->message_type())
        findSites(isList
                      ? *access.MutableRepeatedMessage(&message, field, index)
                      : *access.MutableMessage(&message, field));
    }
  }
}

int64_t Mutator::change(int64_t number) {
  static constexpr auto edges = std::to_array<int64_t>(
      {0, 0, 1, -1, -2, 100, 1 << 16, INT32_MAX, INT32_MIN, int64_t{1} << 32,
       int64_t{1} << 62, INT64_MAX, INT64_MIN});
  return draw(2) ? edges[draw(edges.size())]
                 : static_cast<uint64_t>(number) + draw(7) - 3;
}

std::string Mutator::change(std::string text, const FieldDescriptor *field) {
  if (field->name() == "tensor_content" && text.size() >= sizeof(int32_t)) {
    char *word = &text[draw(text.size() / sizeof(int32_t)) * sizeof(int32_t)];
    int32_t number = 0;
    std::memcpy(&number, word, sizeof(number));
    number = change(number);
    std::memcpy(word, &number, sizeof(number));
    return text;
  }
  // An op or a key may be any that has been seen. A name must be this graph's.
  static llvm::DenseMap<const FieldDescriptor *, std::vector<std::string>> seen;
  std::vector<std::string> names, &known = seen[field];
  bool isName = field->name() == "input" || field->name() == "name";
  std::vector<std::string> &choices = isName ? names : known;
  for (const Site &site : sites)
    if (site.field == field && !llvm::is_contained(choices, getString(site)))
      choices.push_back(getString(site));
  text = choices[draw(choices.size())];
  if (isName && draw(4) == 0)
    return draw(2) ? "^" + text : text + ":" + std::to_string(draw(4));
  return text;
}

void Mutator::change(const Site &site) {
  const auto &[message, field, index] = site;
  const Reflection &access = *message->GetReflection();
#define CHANGE(Type, ...)                                                      \
  if (field->is_repeated()) {                                                  \
    auto old = access.GetRepeated##Type(*message, field, index);               \
    return access.SetRepeated##Type(message, field, index, __VA_ARGS__);       \
  } else {                                                                     \
    auto old = access.Get##Type(*message, field);                              \
    return access.Set##Type(message, field, __VA_ARGS__);                      \
  }
  switch (field->cpp_type()) {
  case FieldDescriptor::CPPTYPE_INT32:
    CHANGE(Int32, change(old))
  case FieldDescriptor::CPPTYPE_INT64:
    CHANGE(Int64, change(old))
  case FieldDescriptor::CPPTYPE_FLOAT:
    CHANGE(Float, old / static_cast<float>(change(0)))
  case FieldDescriptor::CPPTYPE_BOOL:
    CHANGE(Bool, !old)
  case FieldDescriptor::CPPTYPE_ENUM:
    CHANGE(EnumValue, (old % 24U + 1 + draw(23)) % 24)
  case FieldDescriptor::CPPTYPE_STRING:
    CHANGE(String, change(old, field))
  default:
    return access.ClearField(message, field);
  }
#undef CHANGE
}

/// Removes an element of a list, or repeats it.
void Mutator::resize(const Site &site) {
  const auto &[message, field, index] = site;
  const Reflection &access = *message->GetReflection();
  int last = access.FieldSize(*message, field) - 1;
  if (draw(2)) {
    access.SwapElements(message, field, index, last);
    return access.RemoveLast(message, field);
  }
  if (field->message_type())
    access.AddMessage(message, field)
        ->CopyFrom(access.GetRepeatedMessage(*message, field, index));
  else if (field->cpp_type() == FieldDescriptor::CPPTYPE_STRING)
    access.AddString(message, field, getString(site));
  else if (field->cpp_type() == FieldDescriptor::CPPTYPE_INT64)
    access.AddInt64(message, field, change(1));
}

void Mutator::mutate(Message &root) {
  sites.clear();
  findSites(root);
  if (sites.empty())
    return;
  // Few damaged names or structures get past import.
  Site site = sites[draw(sites.size())];
  for (int tries = 0;
       tries < 6 &&
       (site.field->name() == "name" || site.field->name() == "key" ||
        (site.field->message_type() && site.field->name() != "dim"));
       ++tries)
    site = sites[draw(sites.size())];
  if (site.field->is_repeated() && (site.field->message_type() || draw(4) == 0))
    resize(site);
  else
    change(site);
}

// NOLINTBEGIN(readability-identifier-naming): these are libFuzzer's.
extern "C" size_t LLVMFuzzerMutate(char *data, size_t size, size_t capacity);

extern "C" size_t LLVMFuzzerCustomMutator(char *data, size_t size,
                                          size_t capacity, unsigned seed) {
  Mutator mutator(seed);
  xlac::proto::GraphDef graph;
  Silence silence;
  google::protobuf::TextFormat::Parser parser;
  parser.RecordErrorsTo(&silence);
  std::string content(data, size);
  if (mutator.draw(8) == 0 || !(parser.ParseFromString(content, &graph) ||
                                graph.ParseFromString(content)))
    return LLVMFuzzerMutate(data, size, capacity);
  mutator.mutate(graph);
  return graph.SerializeToArray(data, capacity) ? graph.ByteSizeLong() : size;
}
// NOLINTEND(readability-identifier-naming)
