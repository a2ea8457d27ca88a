//===- Config.cpp - The configuration file of tfcompile -------------------===//

#include "xlac/TensorFlow/Config.h"

#include "Config.pb.h"
#include "Proto/Messages.h"
#include "Proto/Tensors.h"
#include "xlac/Formats/Input.h"
#include "xlac/Support/Error.h"

using namespace xlac;

/// `Message` is a feed, a fetch or a variable.
template <typename Message>
static Error convertEntry(const Message &message, Config::Entry &entry) {
  if constexpr (std::is_same_v<Message, proto::Config::Variable>) {
    entry.node = message.node_name();
    entry.isReadOnly = message.readonly();
  } else {
    entry.node = message.id().node_name();
    entry.output = message.id().output_index();
  }
  entry.name = message.name();
  if (entry.node.empty())
    return refusal("it has no node_name");
  if (entry.output < 0 || entry.output >= TensorName::maxOutputs)
    return refusal("its output_index is " + Twine(entry.output));
  if (message.type() != proto::DT_INVALID)
    if (Error error = getStorageType(message.type()).moveInto(entry.type))
      return error;
  if (std::is_same_v<Message, proto::Config::Fetch> && !message.has_shape())
    return Error::success();
  return getStaticShape(message.shape()).moveInto(entry.shape);
}

Expected<Config> Config::read(StringRef path) {
  auto file = readDecoded(path);
  if (!file)
    return file.takeError();
  proto::Config message;
  if (Error error = parseMessage(path, (*file)->getBuffer(), message))
    return error;

  Config config;
  auto convertAll = [&](StringRef kind, const auto &messages,
                        std::vector<Entry> &entries) -> Error {
    for (const auto &entry : messages)
      if (Error error = convertEntry(entry, entries.emplace_back()))
        return refusal(
            "'" + path + "': " + kind + " " + Twine(entries.size() - 1) +
            (entries.back().node.empty() ? ""
                                         : " ('" + entries.back().node + "')") +
            ": " + toString(std::move(error)));
    return Error::success();
  };
  if (Error error = convertAll("feed", message.feed(), config.feeds))
    return error;
  if (Error error = convertAll("fetch", message.fetch(), config.fetches))
    return error;
  if (Error error =
          convertAll("variable", message.variable(), config.variables))
    return error;
  if (config.fetches.empty())
    return refusal("'" + path + "' has no fetch");
  return config;
}
