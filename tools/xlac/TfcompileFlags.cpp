//===- TfcompileFlags.cpp - The flags of the tools that xlac replaces -----===//

#include "xlac/Driver/Options.h"
#include "xlac/Support/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/TargetParser/Host.h"

using namespace xlac;

namespace {
struct Flag {
  enum Kind : uint8_t {
    Optional,
    Required,
    /// Takes its value, if any, only after `=`.
    Switch,
    /// Has no meaning here, and none for the results.
    Ignored,
    IgnoredSwitch,
    /// Would change the results.
    RefusedSwitch,
  };

  llvm::StringLiteral name;
  Kind kind;
  llvm::StringLiteral help = "";

  bool isSwitch() const {
    return kind == Switch || kind == IgnoredSwitch || kind == RefusedSwitch;
  }
};

class Flags {
public:
  Flags(StringRef command, ArrayRef<Flag> known)
      : command(command), known(known) {}

  /// Sets the command to `None` if it has printed help.
  Error parse(ArrayRef<char *> words, Options &options);
  Error checkRequired() const;

  std::string get(StringRef name, StringRef fallback = "") const {
    StringRef value = values.lookup(name);
    return (value.empty() ? fallback : value).str();
  }
  bool isOn(StringRef name) const { return values.lookup(name) == "true"; }

private:
  Error refuse(const Twine &problem) const {
    return usageError(problem + "; see 'xlac " + command + " --help'");
  }
  Error set(const Flag &flag, StringRef value, Options &options);
  void printHelp() const;

  StringRef command;
  ArrayRef<Flag> known;
  llvm::StringMap<StringRef> values;
};
} // namespace

static constexpr Flag tfcompileFlags[] = {
    {"graph", Flag::Required, "The GraphDef, binary or text"},
    {"config", Flag::Required, "The tf2xla.Config, binary or text"},
    {"cpp_class", Flag::Required, "The class to write, such as a::b::Model"},
    {"entry_point", Flag::Optional, "The prefix of the C functions"},
    {"target_triple", Flag::Optional, "Default: this machine's"},
    {"target_cpu", Flag::Optional, "Default: the baseline; native is this one"},
    {"target_features", Flag::Optional, "Such as +avx2,+fma"},
    {"out_function_object", Flag::Optional, "Default: out_model.o"},
    {"out_object", Flag::Optional, "The older name of that"},
    {"out_metadata_object", Flag::Optional, "Empty; default: out_helper.o"},
    {"out_constant_buffers_object", Flag::Optional, "Empty as well"},
    {"out_header", Flag::Optional, "Default: out.h"},
    {"gen_name_to_index", Flag::Switch, "What HasNameIndices() returns"},
    {"dump_fetch_nodes", Flag::Switch, "Only print the nodes that are fetched"},
    {"checkpoint", Flag::Optional, "For variables that the config leaves out"},
    {"initialize-variables", Flag::Switch, "Or take their initialisers"},
    {"debug_info", Flag::Ignored},
    {"debug_info_path_begin_marker", Flag::Ignored},
    {"mlir_components", Flag::Ignored},
    {"out_session_module", Flag::Ignored},
    {"sanitize_abilists_dataflow", Flag::Ignored},
    {"sanitize_memory_track_origins", Flag::Ignored},
    {"gen_program_shape", Flag::IgnoredSwitch},
    {"use_xla_nanort_runtime", Flag::IgnoredSwitch},
    {"experimental_quantize", Flag::RefusedSwitch},
    {"sanitize_dataflow", Flag::RefusedSwitch},
    {"sanitize_memory", Flag::RefusedSwitch},
};

static constexpr Flag aotCompileFlags[] = {
    {"dir", Flag::Required, "The SavedModel"},
    {"tag_set", Flag::Required, "Its tags, such as serve"},
    {"output_prefix", Flag::Required, "For .h, .o, _metadata.o, _makefile.inc"},
    {"cpp_class", Flag::Required, "The class to write, such as a::b::Model"},
    {"signature_def_key", Flag::Optional, "Default: serving_default"},
    {"checkpoint_path", Flag::Optional, "Default: DIR/variables/variables"},
    {"checkpoint", Flag::Optional, "xlac's own name of that"},
    {"initialize-variables", Flag::Switch, "Allow variables that it lacks"},
    {"variables_to_feed", Flag::Optional, "Names with commas between, or all"},
    {"target_triple", Flag::Optional, "Default: this machine's"},
    {"target_cpu", Flag::Optional, "Default: the baseline; native is this one"},
    {"multithreading", Flag::Optional, "Either way, a model can use a pool"},
};

void Flags::printHelp() const {
  llvm::outs() << "Usage: xlac " << command << " --FLAG=VALUE...\n\n";
  for (const Flag &flag : known) {
    StringRef help = flag.help;
    if (help.empty())
      help = flag.kind == Flag::RefusedSwitch ? "Refused" : "Has no effect";
    llvm::outs() << "  --" << llvm::left_justify(flag.name, 31) << help
                 << (flag.kind == Flag::Required ? " (required)\n" : "\n");
  }
}

Error Flags::set(const Flag &flag, StringRef value, Options &options) {
  if (flag.isSwitch()) {
    if (value == "0" || value.equals_insensitive("false"))
      value = "";
    else if (value == "1" || value.equals_insensitive("true"))
      value = "true";
    else
      return refuse("--" + flag.name + " is true or false, not '" + value +
                    "'");
  }
  values[flag.name] = value;
  if (!value.empty() && flag.kind == Flag::RefusedSwitch)
    return refuse("xlac cannot do what --" + flag.name +
                  " asks for, and the results would differ without it");
  if (!value.empty() &&
      (flag.kind == Flag::Ignored || flag.kind == Flag::IgnoredSwitch))
    options.tfcompile.notes.push_back(
        ("--" + flag.name + " has no effect").str());
  return Error::success();
}

Error Flags::parse(ArrayRef<char *> words, Options &options) {
  options.command = Command::Tfcompile;
  while (!words.empty()) {
    StringRef word = words.consume_front();
    if (word == "--help" || word == "-h") {
      printHelp();
      options.command = Command::None;
      break;
    }
    auto [name, value] = word.split('=');
    bool hasValue = name != word;
    if (!name.consume_front("--"))
      return refuse("'" + word + "' is no flag");
    // These tune XLA. They allow it errors at most, which xlac does not make.
    if (name.starts_with("xla_")) {
      options.tfcompile.notes.push_back(("--" + name + " has no effect").str());
      continue;
    }
    const Flag *flag = llvm::find_if(
        known, [&](const Flag &other) { return other.name == name; });
    if (flag == known.end())
      return refuse("there is no flag --" + name);
    if (!hasValue && !flag->isSwitch() && words.empty())
      return refuse("--" + name + " needs a value");
    if (!hasValue)
      value = flag->isSwitch() ? "true" : words.consume_front();
    if (Error error = set(*flag, value, options))
      return error;
  }
  return Error::success();
}

Error Flags::checkRequired() const {
  for (const Flag &flag : known)
    if (flag.kind == Flag::Required && get(flag.name).empty())
      return refuse("--" + flag.name + " is required");
  return Error::success();
}

static Error readSharedFlags(const Flags &flags, Options &options) {
  if (Error error = flags.checkRequired())
    return error;
  options.triple = flags.get("target_triple", llvm::sys::getProcessTriple());
  options.cpu = flags.get("target_cpu");
  options.checkpoint = flags.get("checkpoint", flags.get("checkpoint_path"));
  options.initializesVariables = flags.isOn("initialize-variables");
  options.tfcompile.cppClass = flags.get("cpp_class");
  return Error::success();
}

Expected<Options> xlac::parseTfcompileFlags(ArrayRef<char *> words) {
  Options options;
  Flags flags("tfcompile", tfcompileFlags);
  if (Error error = flags.parse(words, options))
    return error;
  TfcompileOptions &own = options.tfcompile;
  own.config = flags.get("config");
  own.dumpsFetchNodes = flags.isOn("dump_fetch_nodes");
  if (options.command == Command::None ||
      (own.dumpsFetchNodes && !own.config.empty()))
    return options;
  if (Error error = readSharedFlags(flags, options))
    return error;

  options.model = flags.get("graph");
  options.features = flags.get("target_features");
  options.name = flags.get("entry_point");
  auto has = [&](StringRef flag) { return !flags.get(flag).empty(); };
  auto addFile = [&](StringRef flag, StringRef fallback = "") {
    own.destinations.push_back(
        {flags.get(flag, fallback), ("--" + flag).str(), has(flag)});
    return own.destinations.back().path;
  };
  options.output = has("out_object") && !has("out_function_object")
                       ? addFile("out_object")
                       : addFile("out_function_object", "out_model.o");
  own.header = addFile("out_header", "out.h");
  own.emptyObjects = {addFile("out_metadata_object", "out_helper.o")};
  if (has("out_constant_buffers_object"))
    own.emptyObjects.push_back(addFile("out_constant_buffers_object"));
  own.hasNameIndices = flags.isOn("gen_name_to_index");
  return options;
}

Expected<Options> xlac::parseAotCompileFlags(ArrayRef<char *> words) {
  Options options;
  Flags flags("aot_compile_cpu", aotCompileFlags);
  if (Error error = flags.parse(words, options))
    return error;
  if (options.command == Command::None)
    return options;
  if (Error error = readSharedFlags(flags, options))
    return error;

  options.model = flags.get("dir");
  options.tags = flags.get("tag_set");
  options.signature = flags.get("signature_def_key", "serving_default");
  TfcompileOptions &own = options.tfcompile;
  auto addFile = [&](const char *suffix) {
    own.destinations.push_back(
        {flags.get("output_prefix") + suffix, "--output_prefix"});
    return own.destinations.back().path;
  };
  options.output = addFile(".o");
  own.header = addFile(".h");
  own.emptyObjects = {addFile("_metadata.o")};
  own.makefile = addFile("_makefile.inc");
  own.variablesToFeed = flags.get("variables_to_feed");
  own.hasNameIndices = true;
  return options;
}
