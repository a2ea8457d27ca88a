//===- Program.cpp - The functions of an artifact -------------------------===//

#include "Program.h"

#include "OpForms.h"
#include "xlac/Dialect/Graph/GraphOps.h"
#include "xlac/Support/Error.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/VersionTuple.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::hlo;

/// Within a major version nothing changes its meaning, and a new form of an op
/// gets a new name. So a later minor version is refused only for such an op.
static constexpr unsigned lastMajorVersion = 1;

StringRef hlo::getText(Attribute attribute) {
  auto text = dyn_cast_if_present<StringAttr>(attribute);
  return text ? text.getValue() : "";
}

const hlo::Op *hlo::findReturn(const Region &region, Fault &fault) {
  if (region.ops.empty() || region.ops.back().name != "return_v1")
    fault.setDamaged("a region does not end in a return");
  return fault ? nullptr : &region.ops.back();
}

void Program::checkVersion() {
  llvm::VersionTuple parsed;
  if (!version.consume_front("StableHLO_v") || parsed.tryParse(version)) {
    version = "";
    fault.set("is no portable artifact, or is damaged; export the model with "
              "jax.export or jax2tf");
  } else if (parsed.getMajor() > lastMajorVersion) {
    fault.set("is too new: xlac reads versions up to " +
              Twine(lastMajorVersion) +
              ".x; export the model with an older JAX");
  }
}

Program::Program(StringRef artifact, MLIRContext *context)
    : decoder(file, fault, context), context(context),
      version(Bytecode::readProducer(artifact)) {
  context->loadDialect<graph::GraphDialect>();
  checkVersion();
  file = Bytecode::read(artifact, fault);
  for (const Op &op : file.ops)
    if (op.name == "func_v1" && op.regions.size() == 1)
      functions[getText(getAttributes(op).get("sym_name"))] = &op;
}

Error Program::takeError() const {
  if (!fault)
    return Error::success();
  return refusal("the StableHLO program" +
                 (version.empty() ? " " : ", of version " + version + ", ") +
                 fault.getReason());
}

const hlo::Op *Program::findFunction(StringRef name) {
  const Op *function = functions.lookup(name);
  if (!function)
    fault.setDamaged("it lacks the function '" + name + "'");
  return fault ? nullptr : function;
}

DictionaryAttr Program::getDictionary(const Op &op) {
  auto named =
      op.attributes
          ? dyn_cast<DictionaryAttr>(decoder.getAttribute(*op.attributes))
          : nullptr;
  return named ? named : DictionaryAttr::get(context);
}

NamedAttrList Program::getAttributes(const Op &op) {
  const OpForm *form = op.dialect == "vhlo" ? findOpForm(op.name) : nullptr;
  if (!form)
    return {};
  DictionaryAttr named = getDictionary(op);
  NamedAttrList attributes;
  Cursor properties(op.properties.value_or(""), fault);
  for (StringRef name : form->attributes) {
    uint64_t index = op.properties ? properties.readNumber() : 0;
    if (name.starts_with("-"))
      continue;
    if (Attribute value =
            op.properties ? decoder.getAttribute(index) : named.get(name))
      attributes.set(name, value);
  }
  return attributes;
}

//===----------------------------------------------------------------------===//
// The interface
//===----------------------------------------------------------------------===//

/// From `batch['images'][0]` to `batch.images.0`. The characters that mean
/// something in `--feed` and `--fetch` become underscores.
static std::string toDotted(StringRef path) {
  std::string name;
  for (char letter : path.take_front(maxNameLength))
    if (!StringRef("]'\"").contains(letter))
      name += letter == '['                       ? '.'
              : StringRef("=:^").contains(letter) ? '_'
                                                  : letter;
  return name;
}

/// The attribute `key` of the argument or result at `index`.
static Attribute findInfo(Attribute list, size_t index, StringRef key) {
  auto all = dyn_cast_if_present<ArrayAttr>(list);
  auto own = all && index < all.size() ? dyn_cast<DictionaryAttr>(all[index])
                                       : nullptr;
  return own ? own.get(key) : nullptr;
}

static std::string nameResult(Attribute list, size_t index, size_t count) {
  std::string path =
      toDotted(getText(findInfo(list, index, "jax.result_info")));
  if (path.empty() && count > 1)
    return "result." + std::to_string(index);
  // An old JAX gives only the subscripts.
  return path.empty() || path.front() == '.' ? "result" + path : path;
}

/// The types of the results are those of the values that `body` returns.
static SmallVector<uint64_t> findResultTypes(const hlo::Region &body,
                                             Fault &fault) {
  const hlo::Op *end = findReturn(body, fault);
  if (!end)
    return {};
  DenseMap<ValueId, uint64_t> types;
  for (const Definition &argument : body.arguments)
    types[argument.id] = argument.type;
  for (const hlo::Op &op : body.ops)
    for (const Definition &result : op.results)
      types[result.id] = result.type;
  return llvm::map_to_vector(end->operands,
                             [&](ValueId id) { return types.lookup(id); });
}

/// With symbolic shapes, `main` passes its arguments on after the sizes, and
/// only the function that it calls has their names. Null for fixed shapes.
const hlo::Op *Program::findWrappedFunction(const Op &main) {
  for (const Op &op : main.regions.front().ops) {
    StringRef callee = getText(getAttributes(op).get("callee"));
    if (const Op *function = functions.lookup(callee);
        function && callee.starts_with("_wrapped_jax_export_main"))
      return function;
  }
  return nullptr;
}

std::string Program::nameArgument(const Op &function, size_t fromEnd) {
  ArrayRef<Definition> arguments = function.regions.front().arguments;
  if (fromEnd > arguments.size())
    return "";
  size_t index = arguments.size() - fromEnd;
  StringRef path = getText(findInfo(getAttributes(function).get("arg_attrs"),
                                    index, "jax.arg_info"));
  if (std::optional<uint64_t> location = arguments[index].location;
      location && path.empty())
    path = decoder.getOrigin(*location).name;
  return toDotted(path);
}

bool Program::takesPlatform(const Op &function) {
  Attribute info = getAttributes(function).get("arg_attrs");
  return findInfo(info, 0, "jax.platform_index") ||
         getText(findInfo(info, 0, "jax.global_constant")) == "_platform_index";
}

Interface Program::describe(const Op &main) {
  NamedAttrList attributes = getAttributes(main);
  Interface interface;
  interface.takesPlatform = takesPlatform(main);

  llvm::StringSet<> names;
  auto add = [&](std::vector<Port> &ports, std::string name, uint64_t type) {
    if (decoder.isTuple(type))
      return fault.set("takes or gives a tuple, which is not supported");
    while (!names.insert(name).second)
      name += "_" + std::to_string(ports.size());
    ports.push_back({std::move(name), decoder.getTensors(type).front()});
  };
  const Region &body = main.regions.front();
  const Op *wrapped = findWrappedFunction(main);
  for (auto [index, argument] : llvm::enumerate(body.arguments)) {
    std::string name =
        nameArgument(wrapped ? *wrapped : main, body.arguments.size() - index);
    add(interface.arguments,
        name.empty() ? "arg" + std::to_string(index - interface.takesPlatform)
                     : name,
        argument.type);
  }
  SmallVector<uint64_t> types = findResultTypes(body, fault);
  for (auto [index, type] : llvm::enumerate(types))
    add(interface.results,
        nameResult(attributes.get("res_attrs"), index, types.size()), type);
  return interface;
}

Expected<Interface> hlo::readInterface(StringRef artifact,
                                       MLIRContext *context) {
  Program program(artifact, context);
  const Op *main = program.findFunction("main");
  Interface interface = main ? program.describe(*main) : Interface();
  if (Error error = program.takeError())
    return error;
  if (interface.takesPlatform && !interface.arguments.empty())
    interface.arguments.erase(interface.arguments.begin());
  for (std::vector<Port> *ports : {&interface.arguments, &interface.results})
    llvm::erase_if(*ports,
                   [](const Port &port) { return port.tensor.isToken; });
  return interface;
}
