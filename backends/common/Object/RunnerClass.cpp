//===- RunnerClass.cpp - Writes the C++ classes of a model ----------------===//

#include "xlac/Backends/Common/Header.h"

#include "xlac/Support/Format.h"

using namespace xlac;
using namespace fmt::literals;

static constexpr char runnerText[] = {
#include "xlac/Embedded/Runner.h.inc"
};

static constexpr char sessionText[] = {
#include "xlac/Embedded/Session.h.inc"
};

static constexpr char guardTemplate[] = R"(
#if defined(__cplusplus) && (__cplusplus >= 201103L || defined(_MSC_VER)) && \
    !defined(XLAC_RUNNER_{name}_H)
#define XLAC_RUNNER_{name}_H
extern "C++" {{

{base}{classes}
}}
#endif
)";

static constexpr char classTemplate[] = R"(
class {name}_runner : public xlac_instance {{
public:
{start}
  static functions calls() {{
    return {{{name}_workspace_bytes, {name}_state_bytes, {name}_init, {name}_run,
            {name}_release, {name}_error, {name}_describe}};
  }}
{members}}};
)";

static constexpr char startTemplate[] =
    R"(  explicit {name}_runner(const xlac_threads *threads = nullptr)
      : xlac_instance(calls(), threads) {{{setup}}}
)";

/// xlac_instance starts the model before it has any extras, and its own
/// `reset(seed)` sets them aside.
static constexpr char startWithWeightsTemplate[] =
    R"(  /* The content of the weights file must outlive its use here. */
  {name}_runner(const void *weights, size_t bytes,
      const xlac_threads *threads = nullptr)
      : xlac_instance(calls(), threads) {{{setup}  set_weights(weights, bytes);
  }}

  /* Starts over with another file, and returns whether that succeeded. */
  bool set_weights(const void *weights, size_t bytes) {{
    extras_.weights = weights;
    extras_.weights_bytes = bytes;
    reset();
    return status() == 0;
  }}

  void reset() {{ xlac_instance::reset(); }}
  void reset(uint64_t seed) {{
    extras_.seed = &seed;
    reset();
    extras_.seed = nullptr;
  }}
)";

static constexpr char startSessionTemplate[] =
    R"(  explicit {}_session(const xlac_threads *threads = nullptr)
      : xlac_session(calls(), threads) {{}}
)";

static constexpr char startSessionWithWeightsTemplate[] =
    R"(  /* The content of the weights file must outlive its use here. */
  {}_session(const void *weights, size_t bytes,
      const xlac_threads *threads = nullptr)
      : xlac_session(calls(), threads, weights, bytes) {{}}

  using xlac_session::set_weights;
)";

static constexpr char sessionTemplate[] = R"(
{base}
class {name}_session : public xlac_session {{
public:
{start}
  static functions calls() {{
    return {{{name}_workspace_bytes, {name}_state_bytes, {name}_init,
            {name}_release, {name}_error}};
  }}
}};
)";

static constexpr char signatureTemplate[] = R"(
class {name}_runner : public xlac_signature {{
public:
  explicit {name}_runner({model}_session &session)
      : xlac_signature(session, {name}_run, *{name}_describe()) {{{setup}}}
{members}}};
)";

static constexpr char accessorsTemplate[] = R"(
  {type} *{name}() const {{ return static_cast<{type} *>({kind}({slot})); }}
{element}  void set_{name}({const}{type} *data) {{ set_{kind}({slot}, data); }}
)";

static constexpr char elementTemplate[] =
    "  {type} &{name}({parameters}) const {{ return {name}()[{offset}]; }}\n";

static constexpr char sizesTemplate[] = R"({members}
private:
{extras}  int64_t sizes_[{size_count}] = {{{sizes}}};
  int64_t shapes_[{shapes_length}] = {{{shapes}}};
)";

/// For a model with sizes at run time. This is no part of xlac_instance, which
/// an older header may have defined, and so it uses no field that its
/// xlac_extras lacks.
static constexpr const char *extrasText = R"(  struct {
    size_t size;
    const int64_t *sizes;
    int64_t *output_shapes;
  } extras_ = {sizeof(extras_), sizes_, shapes_};
)";

/// The same for a model with external weights.
static constexpr char weightsExtrasTemplate[] = R"(  struct {{
    size_t size;
    const int64_t *sizes;
    int64_t *output_shapes;
    const uint64_t *seed;
    const void *weights;
    size_t weights_bytes;
  }} extras_ = {{sizeof(extras_), {}, nullptr, nullptr, 0}};
)";

static constexpr const char *signatureSetupText = R"(
    keep_sizes_in(sizes_, shapes_);
  )";

static constexpr const char *setupText = R"(
    set_extras(reinterpret_cast<const xlac_extras *>(&extras_));
  )";

static constexpr const char *sizesText = R"(
  /* The sizes of the next runs start as the greatest. Set them before filling
     the inputs, which are dense at those sizes. A setter returns whether the
     size is in its range; if not, a run fails. */
)";

static constexpr char sizeTemplate[] =
    R"(  int64_t get_size_{name}() const {{ return sizes_[{index}]; }}
  bool set_size_{name}(int64_t size) {{
    sizes_[{index}] = size;
    return size >= {least} && size <= {most};
  }}
)";

static constexpr char batchTemplate[] = R"(
  /* Runs on that many rows. The buffers have room for the most. */
  bool run(int64_t rows) {{
    sizes_[0] = rows;
    return run();
  }}
  using {}::run;
)";

static constexpr const char *shapesText = R"(
  /* The shapes of the last run that succeeded. */
)";

static constexpr char shapeTemplate[] =
    "  const int64_t *shape_of_output_{name}() const {{ return shapes_ + "
    "{start}; }}\n";

StringRef xlac::getCxxType(DType type) {
  // In the order of DType. C++11 has no type for f16 and bf16.
  static constexpr std::array names = std::to_array<llvm::StringLiteral>(
      {"bool", "int8_t", "int16_t", "int32_t", "int64_t", "uint8_t", "uint16_t",
       "uint32_t", "uint64_t", "uint16_t", "uint16_t", "float", "double",
       "xlac_c64", "xlac_string", "xlac_c128"});
  static_assert(names.size() == llvm::to_underlying(DType::C128) + 1);
  return names[llvm::to_underlying(type)];
}

std::pair<std::string, std::string>
xlac::getIndexing(ArrayRef<std::string> shape) {
  if (shape.empty())
    return {"", "0"};
  std::string parameters = "size_t i0", offset = "i0";
  for (size_t dim : llvm::seq<size_t>(1, shape.size())) {
    parameters += fmt::format(", size_t i{}", dim);
    if (dim > 1)
      offset = fmt::format("({})", offset);
    offset += fmt::format(" * {} + i{}", shape[dim], dim);
  }
  return {parameters, offset};
}

static SmallVector<std::string> formatNumbers(ArrayRef<int64_t> numbers) {
  return llvm::map_to_vector(
      numbers, [](int64_t number) { return std::to_string(number); });
}

std::pair<std::string, std::string> xlac::getIndexing(ArrayRef<int64_t> shape) {
  return getIndexing(formatNumbers(shape));
}

/// `kind` is `input` or `output`. `locate` gives the member that holds the size
/// of an axis of a slot, if that comes at run time.
static std::string
formatAccessors(ArrayRef<Port> ports, StringRef kind,
                function_ref<std::string(size_t, size_t)> locate) {
  std::string text;
  for (auto [slot, port, word] : llvm::enumerate(ports, getPortWords(ports))) {
    std::string name = (kind + "_" + StringRef(word).lower()).str(), element;
    StringRef type = getCxxType(port.type);
    SmallVector<std::string> shape = formatNumbers(port.shape);
    for (auto [axis, number] : llvm::enumerate(port.axes))
      if (number != core::fixedAxis)
        shape[axis] =
            fmt::format("static_cast<size_t>({})", locate(slot, axis));
    if (auto [parameters, offset] = getIndexing(shape); !parameters.empty())
      element = fmt::format(elementTemplate, "type"_a = type, "name"_a = name,
                            "parameters"_a = parameters, "offset"_a = offset);
    text += fmt::format(accessorsTemplate, "type"_a = type, "name"_a = name,
                        "kind"_a = kind, "slot"_a = slot, "element"_a = element,
                        "const"_a = kind == "input" ? "const " : "");
  }
  return text;
}

static std::string formatSizes(const Ports &ports, StringRef base,
                               StringRef extras) {
  std::string members = ports.givenCount > 0 ? sizesText : "";
  Shape sizes, shapes;
  for (auto [index, word] : llvm::enumerate(getSizeWords(ports))) {
    const SizeRange &size = ports.sizes[index];
    members += fmt::format(sizeTemplate, "name"_a = StringRef(word).lower(),
                           "index"_a = index, "least"_a = size.least,
                           "most"_a = size.most);
    sizes.push_back(size.most);
  }
  if (hasBatch(ports))
    members += fmt::format(batchTemplate, base);
  members += shapesText;
  for (auto [port, word] :
       llvm::zip_equal(ports.outputs, getPortWords(ports.outputs))) {
    members += fmt::format(shapeTemplate, "name"_a = StringRef(word).lower(),
                           "start"_a = shapes.size());
    shapes.append(port.shape);
  }
  // C++ has no empty arrays.
  return fmt::format(sizesTemplate, "members"_a = members, "extras"_a = extras,
                     "size_count"_a = std::max<size_t>(sizes.size(), 1),
                     "sizes"_a = fmt::to_string(fmt::join(sizes, ", ")),
                     "shapes_length"_a = std::max<size_t>(shapes.size(), 1),
                     "shapes"_a = fmt::to_string(fmt::join(shapes, ", ")));
}

static std::string formatTensors(const Ports &ports) {
  Shape starts = getShapeStarts(ports);
  auto locateInInput = [&](size_t slot, size_t axis) {
    return fmt::format("sizes_[{}]", ports.inputs[slot].axes[axis]);
  };
  auto locateInOutput = [&](size_t slot, size_t axis) {
    return fmt::format("shapes_[{}]", starts[slot] + axis);
  };
  return formatAccessors(ports.inputs, "input", locateInInput) +
         formatAccessors(ports.outputs, "output", locateInOutput);
}

static std::string formatRunner(const Program &program, StringRef name) {
  const Ports &ports = program.getPorts();
  bool hasSizes = !ports.sizes.empty();
  std::string start, extras;
  if (program.hasExternalWeights) {
    start = fmt::format(startWithWeightsTemplate, "name"_a = name,
                        "setup"_a = setupText);
    extras = fmt::format(weightsExtrasTemplate,
                         hasSizes ? "sizes_, shapes_" : "nullptr, nullptr");
  } else {
    start = fmt::format(startTemplate, "name"_a = name,
                        "setup"_a = hasSizes ? setupText : "");
    extras = hasSizes ? extrasText : "";
  }
  std::string members = formatTensors(ports);
  if (hasSizes)
    members += formatSizes(ports, "xlac_instance", extras);
  else if (!extras.empty())
    members += "\nprivate:\n" + extras;
  return fmt::format(classTemplate, "name"_a = name, "start"_a = start,
                     "members"_a = members);
}

static std::string formatSession(const Program &program, StringRef name) {
  std::string text = fmt::format(
      sessionTemplate, "name"_a = name, "base"_a = getSharedPart(sessionText),
      "start"_a = program.hasExternalWeights
                      ? fmt::format(startSessionWithWeightsTemplate, name)
                      : fmt::format(startSessionTemplate, name));
  for (const ProgramEntry &entry : program.entries) {
    bool hasSizes = !entry.ports.sizes.empty();
    std::string members = formatTensors(entry.ports);
    if (hasSizes)
      members += formatSizes(entry.ports, "xlac_signature", "");
    text += fmt::format(signatureTemplate, "model"_a = name,
                        "name"_a = getEntryName(name, entry),
                        "setup"_a = hasSizes ? signatureSetupText : "",
                        "members"_a = members);
  }
  return text;
}

void xlac::writeRunnerClass(const Program &program, StringRef name,
                            llvm::raw_ostream &os) {
  os << fmt::format(
      guardTemplate, "name"_a = name, "base"_a = getSharedPart(runnerText),
      "classes"_a = program.entries.size() == 1 ? formatRunner(program, name)
                                                : formatSession(program, name));
}
