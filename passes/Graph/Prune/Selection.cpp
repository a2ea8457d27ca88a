//===- Selection.cpp - The part of a graph to compile ---------------------===//

#include "xlac/Passes/Graph/Selection.h"

#include "xlac/Formats/GivenShape.h"
#include "xlac/Formats/Npy.h"
#include "xlac/Formats/Values.h"
#include "xlac/Support/Error.h"

#include "llvm/Support/FileSystem.h"

using namespace xlac;

static bool namesFile(StringRef text) {
  return text.ends_with_insensitive(".npy") ||
         (text.contains('/') && llvm::sys::fs::exists(text));
}

/// `option` is NAME=SHAPE.
static Expected<Feed> parseNamedShape(StringRef flag, StringRef option) {
  auto [name, text] = option.split('=');
  Expected<GivenShape> given = GivenShape::parse(flag, name, text);
  if (!given)
    return usageError(flag + " '" + option +
                      "': " + toString(given.takeError()));
  Feed feed;
  feed.name = name;
  feed.type = given->type;
  feed.shape = given->shape;
  feed.leastRows = given->leastRows;
  return feed;
}

static Expected<Feed> parseFeed(StringRef option) {
  auto [name, rest] = option.split('=');
  if (name.empty() || name.starts_with("^"))
    return usageError("--feed '" + option + "': expected the name of a tensor");
  Feed feed;
  feed.name = name;
  if (name == option)
    return feed;
  if (!namesFile(rest))
    return parseNamedShape("--feed", option);
  if (Error error = readNpy(rest).moveInto(feed.value))
    return std::move(error);
  feed.type = feed.value->getDType();
  feed.shape.emplace(feed.value->getShape());
  return feed;
}

Expected<Feed> xlac::parseShapeOption(StringRef option) {
  auto [name, rest] = option.split('=');
  if (name.empty() || name.starts_with("^") || rest.empty())
    return usageError("--shape '" + option +
                      "': expected NAME=SHAPE, with a shape such as "
                      "1x224x224x3, 1x3xf32, scalar or f32");
  return parseNamedShape("--shape", option);
}

static Expected<FixedTensor> parseConstant(StringRef option) {
  auto [name, rest] = option.split('=');
  if (name.empty() || name.starts_with("^") || rest.empty())
    return usageError("--const '" + option +
                      "': expected NAME=VALUE or NAME=FILE.npy");
  FixedTensor constant;
  constant.name = name;
  if (!namesFile(rest))
    constant.literal = rest;
  else if (Error error = readNpy(rest).moveInto(constant.value))
    return std::move(error);
  return constant;
}

Expected<Selection> Selection::parse(ArrayRef<std::string> feeds,
                                     ArrayRef<std::string> fetches,
                                     ArrayRef<std::string> constants) {
  Selection selection;
  selection.fetches = fetches;
  for (StringRef option : feeds)
    if (Error error =
            parseFeed(option).moveInto(selection.feeds.emplace_back()))
      return std::move(error);
  for (StringRef option : constants)
    if (Error error =
            parseConstant(option).moveInto(selection.constants.emplace_back()))
      return std::move(error);
  for (StringRef option : llvm::concat<const std::string>(feeds, constants))
    if (StringRef rest = option.split('=').second; namesFile(rest))
      selection.files.emplace_back(rest);
  return selection;
}

Error Selection::convertFeedValues(mlir::TypeRange types) {
  for (auto [feed, type] : llvm::zip(feeds, types)) {
    if (!feed.value)
      continue;
    feed.type = getDType(type);
    if (Error error =
            convertValues(*feed.value, *feed.type).moveInto(feed.value))
      return refusal("--feed '" + feed.name +
                     "': " + toString(std::move(error)));
  }
  return Error::success();
}
