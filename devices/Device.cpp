//===- Device.cpp - Reads and writes device files -------------------------===//

#include "xlac/Devices/Device.h"

#include "xlac/Support/Error.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

#include <array>

using namespace xlac;
namespace json = llvm::json;

static constexpr int64_t format = 1;
/// Bounds the recursion of the JSON parser.
static constexpr size_t maxBrackets = 256;
static constexpr double maxAmount = 1e15;
/// PTX lets a kernel declare no more, on any GPU.
static constexpr double maxSharedBytes = 48 << 10;

namespace {
enum class For : uint8_t { Cpu, Gpu, Both };

struct Text {
  llvm::StringLiteral name;
  For kind;
  std::string Device::*member;
};

struct Number {
  llvm::StringLiteral name;
  For kind;
  double Device::*member;
  double least, most;
  /// What a file without the field means; negative if the field is required.
  double absent = -1;
};
} // namespace

static constexpr std::array texts = {
    Text{"name", For::Both, &Device::name},
    Text{"source", For::Both, &Device::source},
    Text{"triple", For::Cpu, &Device::triple},
    Text{"cpu", For::Cpu, &Device::cpu},
    Text{"gpu", For::Gpu, &Device::gpu},
};

static constexpr std::array numbers = {
    Number{"l1_bytes", For::Cpu, &Device::l1Bytes, 1024, 1e12},
    Number{"l2_bytes", For::Cpu, &Device::l2Bytes, 1024, 1e12},
    Number{"l3_bytes", For::Cpu, &Device::l3Bytes, 1024, 1e12},
    Number{"cores", For::Both, &Device::cores, 1, 1e6},
    Number{"shared_bytes", For::Gpu, &Device::sharedBytes, 32 << 10,
           maxSharedBytes, maxSharedBytes},
    Number{"cycles_per_second", For::Both, &Device::cyclesPerSecond, 1,
           maxAmount},
    Number{"fmas_per_cycle", For::Both, &Device::fmasPerCycle, 1e-3, 1e6},
    Number{"f64_fmas_per_cycle", For::Gpu, &Device::f64FmasPerCycle, 1e-3, 1e6},
    Number{"memory_bytes_per_second", For::Cpu, &Device::memoryBytesPerSecond,
           1, maxAmount},
    Number{"call_seconds", For::Both, &Device::callSeconds, 0, 1},
    Number{"float_mode_seconds", For::Cpu, &Device::floatModeSeconds, 0, 1},
    Number{"step_seconds", For::Both, &Device::stepSeconds, 0, 1},
    Number{"sync_seconds", For::Both, &Device::syncSeconds, 0, 1},
};

static bool applies(For kind, bool isGpu) {
  return kind == For::Both || (kind == For::Gpu) == isGpu;
}

static bool parseReads(const json::Array *list, std::vector<ReadRate> &reads) {
  if (!list || list->empty())
    return false;
  for (const json::Value &item : *list) {
    const json::Object *point = item.getAsObject();
    if (!point || point->size() != 2)
      return false;
    ReadRate rate = {point->getNumber("bytes").value_or(0),
                     point->getNumber("bytes_per_second").value_or(0)};
    if (rate.bytes < (reads.empty() ? 0 : reads.back().bytes) + 1 ||
        rate.bytesPerSecond < 1 ||
        std::max(rate.bytes, rate.bytesPerSecond) > maxAmount)
      return false;
    reads.push_back(rate);
  }
  return true;
}

Expected<Device> Device::parse(StringRef text, StringRef path) {
  auto refuse = [&](const Twine &problem) {
    return refusal("the device file '" + path + "' " + problem);
  };
  if (text.count('[') + text.count('{') > maxBrackets)
    return refuse("has more than " + Twine(maxBrackets) + " lists and objects");
  Expected<json::Value> root = json::parse(text);
  if (!root)
    return refuse("is not JSON: " + llvm::toString(root.takeError()));
  json::Object *fields = root->getAsObject();
  if (!fields || fields->getInteger("format") != format)
    return refuse("needs \"format\": " + Twine(format) +
                  "; 'xlac cost --calibrate' writes such a file");
  fields->erase("format");

  Device device;
  bool isGpu = fields->get("gpu") != nullptr;
  for (const Text &field : texts) {
    if (!applies(field.kind, isGpu))
      continue;
    device.*field.member = fields->getString(field.name).value_or("").str();
    if ((device.*field.member).empty())
      return refuse("needs \"" + field.name + "\", a string that is not empty");
    fields->erase(field.name);
  }
  for (const Number &field : numbers) {
    if (!applies(field.kind, isGpu))
      continue;
    double value = fields->get(field.name)
                       ? fields->getNumber(field.name).value_or(-1)
                       : field.absent;
    if (value < field.least || value > field.most)
      return refuse(llvm::formatv("needs \"{0}\", a number from {1} to {2}",
                                  field.name, json::Value(field.least),
                                  json::Value(field.most)));
    device.*field.member = value;
    fields->erase(field.name);
  }
  if (!parseReads(fields->getArray("reads"), device.reads))
    return refuse("needs \"reads\", a list of objects with positive \"bytes\" "
                  "and \"bytes_per_second\", by ascending bytes");
  fields->erase("reads");

  if (fields->empty())
    return device;
  StringRef unknown = fields->begin()->first;
  for (const auto &field : *fields)
    unknown = std::min<StringRef>(unknown, field.first);
  return refuse("has the field \"" + unknown + "\", which a " +
                (isGpu ? "GPU" : "CPU") + " has not");
}

/// Sizes are exact, and no measurement deserves more than four digits.
static void printNumber(json::OStream &os, StringRef name, double value) {
  os.attributeBegin(name);
  os.rawValue([&](llvm::raw_ostream &raw) {
    raw << llvm::format(
        name.ends_with("bytes") || name == "cores" ? "%.0f" : "%.4g", value);
  });
  os.attributeEnd();
}

void Device::print(llvm::raw_ostream &os) const {
  json::OStream out(os, /*IndentSize=*/2);
  out.object([&] {
    out.attribute("format", format);
    for (const Text &field : texts)
      if (applies(field.kind, isGpu()))
        out.attribute(field.name, this->*field.member);
    for (const Number &field : numbers)
      if (applies(field.kind, isGpu()))
        printNumber(out, field.name, this->*field.member);
    out.attributeArray("reads", [&] {
      for (const ReadRate &rate : reads)
        out.object([&] {
          printNumber(out, "bytes", rate.bytes);
          printNumber(out, "bytes_per_second", rate.bytesPerSecond);
        });
    });
  });
  os << '\n';
}
