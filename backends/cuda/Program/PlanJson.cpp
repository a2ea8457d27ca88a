//===- PlanJson.cpp - Writes the launch plan ------------------------------===//

#include "Plan.h"

#include "llvm/Support/JSON.h"

using namespace xlac;
using namespace xlac::cuda;
using llvm::json::OStream;

/// The oldest version of the format whose readers cannot misread the plan.
static int getVersion(const Program &program) {
  return program.getPorts().sizes.empty() ? 1 : 2;
}

static std::string toUtf8(StringRef text) {
  return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}

static void writePorts(OStream &json, ArrayRef<Port> ports) {
  for (const Port &port : ports)
    json.object([&] {
      json.attribute("name", toUtf8(port.name));
      json.attribute("type", getName(port.type));
      json.attribute("shape", llvm::json::Array(port.shape));
      json.attribute("bytes", port.getByteSize());
      if (!port.axes.empty())
        json.attributeArray("sizes", [&] {
          for (int64_t number : port.axes)
            json.value(number == core::fixedAxis ? llvm::json::Value(nullptr)
                                                 : number);
        });
    });
}

static void writeSizes(OStream &json, const Program &program) {
  for (auto [number, size] : llvm::enumerate(program.getPorts().sizes))
    json.object([&] {
      if (!size.name.empty())
        json.attribute("name", toUtf8(size.name));
      json.attribute("least", size.least);
      json.attribute("most", size.most);
      if (number >= program.getPorts().givenCount)
        json.attribute("offset", program.getEntry().sizesOffset +
                                     number * sizeof(int64_t));
    });
}

static void writeBuffer(OStream &json, core::BufferAttr buffer,
                        const Ports &ports) {
  auto write = [&](StringRef space, StringRef key, int64_t first = 0) {
    json.object([&] {
      json.attribute("space", space);
      json.attribute(key, buffer.getPosition() - first);
    });
  };
  switch (buffer.getSpace()) {
  case core::Space::Input:
    if (buffer.getPosition() >= std::ssize(ports.inputs))
      return write("size", "index", std::ssize(ports.inputs));
    return write("input", "index");
  case core::Space::Output:
    return write("output", "index");
  case core::Space::Arena:
    return write("workspace", "offset");
  case core::Space::Constants:
    return write("weights", "offset");
  case core::Space::State:
    llvm_unreachable("a plan keeps variables among the weights");
  }
}

static void writeKernel(OStream &json, const PlannedKernel &kernel) {
  json.attribute("name", kernel.entry.name);
  json.attribute("description", kernel.op
                                    ? KernelProfile::of(kernel.op).description
                                    : kernel.purpose.str());
  json.attribute("parameter_bytes", 8 * kernel.parameterWords);
}

static void writeLaunch(OStream &json, const Step &step, const Plan &plan) {
  const PlannedKernel &kernel = plan.kernels[step.target];
  json.attribute("kernel", kernel.entry.name);
  json.attribute("grid", kernel.info.blocks);
  json.attribute("block", kernel.info.threads);
  json.attribute("shared_bytes", kernel.info.sharedBytes);
  json.attributeArray("buffers", [&] {
    for (core::BufferAttr buffer : step.buffers)
      writeBuffer(json, buffer, plan.program.getPorts());
  });
  if (kernel.entry.hasChecks)
    json.attribute("first_check", step.firstFailure);
  json.attributeArray("nodes", [&] {
    if (step.op)
      for (const std::string &node : KernelProfile::of(step.op).nodes)
        json.value(toUtf8(node));
  });
}

static void writeSteps(OStream &json, const Program &program) {
  int64_t launches = 0;
  for (const Step &step : program.steps)
    json.object([&] {
      if (step.kind == Step::Kind::Run)
        return json.attribute("launch", launches++);
      json.attribute("jump", step.target);
      if (step.kind == Step::Kind::JumpUnless) {
        json.attributeBegin("unless");
        writeBuffer(json, step.buffers.front(), program.getPorts());
        json.attributeEnd();
      }
    });
}

void cuda::writePlan(const Plan &plan, const Machine &machine,
                     StringRef weightsFile, llvm::raw_ostream &os) {
  const Program &program = plan.program;
  OStream json(os, /*IndentSize=*/2);
  json.object([&] {
    json.attribute("version", getVersion(program));
    json.attribute("gpu", machine.getGpuName());
    json.attributeArray("inputs",
                        [&] { writePorts(json, program.getPorts().inputs); });
    json.attributeArray("outputs",
                        [&] { writePorts(json, program.getPorts().outputs); });
    if (!program.getPorts().sizes.empty())
      json.attributeArray("sizes", [&] { writeSizes(json, program); });
    json.attribute("workspace_bytes", program.arenaBytes);
    if (program.constantBytes > 0)
      json.attributeObject("weights", [&] {
        json.attribute("file", toUtf8(weightsFile));
        json.attribute("bytes", program.constantBytes);
        if (program.seed)
          json.attribute("seed_offset", program.seed->offset);
      });
    json.attributeArray("kernels", [&] {
      for (const PlannedKernel &kernel : plan.kernels)
        json.object([&] { writeKernel(json, kernel); });
    });
    json.attributeArray("launches", [&] {
      for (auto [index, step] : llvm::enumerate(program.steps))
        if (step.kind == Step::Kind::Run)
          json.object([&] {
            writeLaunch(json, step, plan);
            if (plan.isCapturable())
              json.attribute("after",
                             llvm::json::Array(plan.dependencies[index]));
          });
    });
    if (!plan.isCapturable())
      json.attributeArray("steps", [&] { writeSteps(json, program); });
    json.attributeArray("checks", [&] {
      for (const std::string &message : program.failures)
        json.value(toUtf8(message));
    });
  });
  os << '\n';
}
