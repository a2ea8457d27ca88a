//===- Samples.cpp - The inputs in a folder for calibration ---------------===//

#include "xlac/Driver/Pipeline/Samples.h"

#include "xlac/Formats/Npy.h"
#include "xlac/Reference/Evaluate.h"
#include "xlac/Support/Error.h"
#include "xlac/Support/Format.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace xlac;

static std::string getPath(StringRef folder, size_t slot) {
  llvm::SmallString<128> path = folder;
  llvm::sys::path::append(path, "in" + Twine(slot) + ".npy");
  return path.str().str();
}

std::vector<std::string> xlac::listSampleFiles(StringRef folder) {
  std::vector<std::string> paths;
  while (llvm::sys::fs::exists(getPath(folder, paths.size())))
    paths.push_back(getPath(folder, paths.size()));
  return paths;
}

/// The shape of a file of `shape` as samples of `port`, with an axis for those.
/// A batch that is larger than the model's is several samples too, without the
/// rows that are left over.
static Shape getStackShape(Shape shape, const Port &port, const Ports &ports) {
  if (shape.size() != port.shape.size())
    return shape;
  int64_t samples = 1;
  if (!shape.empty() && shape.front() > port.shape.front()) {
    bool isFixed = port.axes.empty() || port.axes.front() == core::fixedAxis;
    int64_t rows = std::max<int64_t>(
        1, isFixed ? port.shape.front() : ports.sizes[port.axes.front()].least);
    samples = std::exchange(shape.front(), rows) / rows;
  }
  shape.insert(shape.begin(), samples);
  return shape;
}

static Expected<Tensor> readStack(StringRef path, const Port &port,
                                  const Ports &ports) {
  std::string wanted = formatType(port.type, port.shape);
  if (!llvm::sys::fs::exists(path))
    return usageError(fmt::format(
        "--calibration: there is no file '{}'; save samples of the input '{}' "
        "({}) there with numpy.save",
        path, port.name, wanted));
  Expected<Tensor> file = readNpy(path);
  if (!file)
    return file;
  // NumPy makes f64 and i64 unless it is told otherwise.
  DType type = file->getDType();
  Shape shape = getStackShape(Shape(file->getShape()), port, ports);
  if (shape.size() != port.shape.size() + 1 || shape.front() == 0 ||
      (type != port.type && !(isFloat(type) && isFloat(port.type)) &&
       !(isInteger(type) && isInteger(port.type))))
    return usageError(fmt::format(
        "--calibration: '{}' holds {}, but the input '{}' needs {}, or such "
        "samples along one more leading axis",
        path, formatType(type, file->getShape()), port.name, wanted));
  Tensor all = convert(*file, port.type);
  return Tensor::wrap(port.type, shape, all.getBytes().data()).clone();
}

Expected<Samples> Samples::read(StringRef folder, const Ports &ports) {
  Samples samples;
  size_t counted = 0;
  for (auto [slot, port] : llvm::enumerate(ports.inputs)) {
    Expected<Tensor> stack = readStack(getPath(folder, slot), port, ports);
    if (!stack)
      return stack.takeError();
    samples.stacks.push_back(*stack);
    int64_t count = stack->getShape().front();
    if (count == 1)
      continue;
    if (samples.count != 1 && samples.count != count)
      return usageError(
          fmt::format("--calibration: '{}' has {} samples, but '{}' has {}",
                      getPath(folder, counted), samples.count,
                      getPath(folder, slot), count));
    std::tie(samples.count, counted) = std::pair(count, slot);
  }
  if (Error error =
          ports.findGivenSizes(samples.get(0)).moveInto(samples.sizes))
    return usageError("--calibration: in '" + folder + "', " +
                      toString(std::move(error)));
  return samples;
}

SmallVector<Tensor> Samples::get(int64_t number) const {
  return llvm::map_to_vector(stacks, [&](const Tensor &stack) {
    int64_t stored = stack.getShape().front();
    return Tensor::wrap(stack.getDType(), stack.getShape().drop_front(),
                        stack.getBytes().data() +
                            stack.getByteSize() / stored * (number % stored));
  });
}
