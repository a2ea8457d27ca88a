//===- Inspect.cpp - Printing the survey of a model -----------------------===//

#include "Inspection.h"
#include "xlac/Dialect/Graph/Cuts.h"
#include "xlac/Driver/Commands.h"
#include "xlac/Driver/Support/Diagnostics.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace xlac;
namespace json = llvm::json;

/// Longer lists are cut in the text. The JSON has all.
static constexpr size_t maxRows = 20, maxNames = 4;

static std::string formatTensor(const Survey::Tensor &tensor) {
  if (!tensor.shape)
    return tensor.type.empty()
               ? tensor.name
               : tensor.name + ": " + tensor.type + " of unknown shape";
  auto sizes = llvm::map_to_vector(*tensor.shape, [](int64_t size) {
    return size < 0 ? std::string("?") : std::to_string(size);
  });
  return tensor.name + ": " + tensor.type + "[" + llvm::join(sizes, ",") + "]";
}

static std::string formatNames(ArrayRef<std::string> names) {
  if (names.empty())
    return "nothing";
  std::string text = llvm::join(names.take_front(maxNames), ", ");
  if (names.size() > maxNames)
    text += llvm::formatv(" and {0} more", names.size() - maxNames);
  return text;
}

/// For a POSIX shell.
static std::string formatCommand(ArrayRef<std::string> words) {
  return llvm::join(llvm::map_to_vector(words, graph::quoteForShell), " ");
}

template <typename Rows, typename Format>
static void printSection(StringRef title, const Rows &rows, Format format,
                         size_t limit = maxRows) {
  if (rows.empty())
    return;
  llvm::outs() << title << ":\n";
  size_t count = 0;
  for (const auto &row : rows)
    if (count++ < limit)
      llvm::outs() << "  " << escape(format(row)) << '\n';
  if (count > limit)
    llvm::outs() << "  and " << count - limit << " more; --json lists all\n";
  llvm::outs() << '\n';
}

static std::string
formatOp(const std::pair<const std::string, Survey::Op> &entry) {
  const auto &[name, op] = entry;
  std::string text =
      llvm::formatv("{0,7} {1,7}  {2}", op.needed, op.total, name);
  if (!op.unsupported.empty())
    text += "  UNSUPPORTED: " + formatNames(op.unsupported);
  return text;
}

static void printText(const Survey &survey) {
  auto asIs = [](StringRef text) { return text; };
  printSection(
      "Signatures", survey.signatures, [](const Survey::Signature &signature) {
        auto list = [](ArrayRef<Survey::Tensor> tensors) {
          return "(" +
                 llvm::join(llvm::map_to_vector(tensors, formatTensor), ", ") +
                 ")";
        };
        return signature.key + list(signature.inputs) + " -> " +
               list(signature.outputs);
      });
  printSection("Inputs", survey.inputs, formatTensor);
  printSection("Outputs", survey.outputs, formatTensor);
  printSection("Ops (nodes that the outputs need, nodes in the file)",
               survey.ops, formatOp, survey.ops.size());
  printSection("Clusters", survey.clusters, [](const Survey::Cluster &cluster) {
    return llvm::formatv("{0} node{1}, from {2} to {3}", cluster.nodes.size(),
                         cluster.nodes.size() == 1 ? "" : "s",
                         formatNames(cluster.inputs),
                         formatNames(cluster.outputs))
        .str();
  });
  printSection(
      "Outside of the clusters", survey.outside,
      [](const Survey::Outsider &row) { return row.node + ": " + row.reason; });
  printSection("Edges between clusters", survey.boundaries,
               [](const Survey::Boundary &row) {
                 return row.from + " -> " + row.to + ": " + row.reason;
               });
  printSection("Notes", survey.notes, asIs);
  printSection("Problems", survey.problems, asIs);
  llvm::outs() << (survey.problems.empty()
                       ? "The model can be compiled.\n"
                       : "The model cannot be compiled as it is.\n");
  if (!survey.command.empty())
    llvm::outs() << "Try: " << escape(formatCommand(survey.command)) << '\n';
  if (!survey.partitionCommand.empty())
    llvm::outs() << "To compile all that can be: "
                 << escape(formatCommand(survey.partitionCommand)) << '\n';
}

template <typename Rows, typename Convert>
static json::Array toArray(const Rows &rows, Convert convert) {
  json::Array array;
  for (const auto &row : rows)
    array.push_back(convert(row));
  return array;
}

static json::Array toArray(ArrayRef<std::string> texts) {
  return toArray(texts, toUtf8);
}

static json::Array toArray(ArrayRef<Survey::Tensor> tensors) {
  return toArray(tensors, [](const Survey::Tensor &tensor) {
    return json::Object{
        {"name", toUtf8(tensor.name)},
        {"type",
         tensor.type.empty() ? nullptr : json::Value(toUtf8(tensor.type))},
        {"shape",
         tensor.shape ? json::Value(json::Array(*tensor.shape)) : nullptr}};
  });
}

static void printJson(const Survey &survey) {
  json::Object all{{"version", 1},
                   {"compilable", survey.problems.empty()},
                   {"inputs", toArray(survey.inputs)},
                   {"outputs", toArray(survey.outputs)},
                   {"problems", toArray(survey.problems)},
                   {"notes", toArray(survey.notes)},
                   {"command", toArray(survey.command)},
                   {"partition_command", toArray(survey.partitionCommand)}};
  all["signatures"] =
      toArray(survey.signatures, [](const Survey::Signature &row) {
        return json::Object{{"key", toUtf8(row.key)},
                            {"inputs", toArray(row.inputs)},
                            {"outputs", toArray(row.outputs)}};
      });
  all["ops"] = toArray(survey.ops, [](const auto &row) {
    return json::Object{{"op", toUtf8(row.first)},
                        {"needed", row.second.needed},
                        {"total", row.second.total},
                        {"unsupported", toArray(row.second.unsupported)}};
  });
  all["clusters"] = toArray(survey.clusters, [](const Survey::Cluster &row) {
    return json::Object{{"nodes", toArray(row.nodes)},
                        {"inputs", toArray(row.inputs)},
                        {"outputs", toArray(row.outputs)}};
  });
  all["outside"] = toArray(survey.outside, [](const Survey::Outsider &row) {
    return json::Object{{"node", toUtf8(row.node)},
                        {"reason", toUtf8(row.reason)}};
  });
  all["boundaries"] =
      toArray(survey.boundaries, [](const Survey::Boundary &row) {
        return json::Object{{"from", toUtf8(row.from)},
                            {"to", toUtf8(row.to)},
                            {"reason", toUtf8(row.reason)}};
      });
  llvm::outs() << llvm::formatv("{0:2}\n", json::Value(std::move(all)));
}

Error xlac::inspectCommand(Compilation &compilation, const Options &options) {
  Expected<Survey> survey = Survey::of(compilation, options);
  if (!survey)
    return survey.takeError();
  (options.json ? printJson : printText)(*survey);
  return Error::success();
}
