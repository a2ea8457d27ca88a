//===- Page.cpp - The report as one HTML page -----------------------------===//
//
// The graph has a row for each kernel, in the order of the run, and its edges
// are arcs in the margin. That needs no layout, reads the same with ten kernels
// and with ten thousand, and lets the browser search it.
//
//===----------------------------------------------------------------------===//

#include "Page.h"

#include "xlac/Driver/Report/Amounts.h"
#include "xlac/Driver/Support/Diagnostics.h"
#include "xlac/Support/Format.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>

using namespace xlac;
using namespace xlac::cost;

// In pixels. The style sheet has the same height for a row.
static constexpr int rowHeight = 22, marginWidth = 150;
static constexpr double plotLeft = 64, plotRight = 410, plotTop = 10,
                        plotBottom = 240;
static constexpr size_t maxSlowest = 10, maxNamedNodes = 40;

static constexpr const char *style = R"(
body { font: 14px sans-serif; color: #222; background: #fff; margin: 24px; }
h1 { font-size: 22px; } h2 { font-size: 16px; margin: 24px 0 6px; }
p { color: #555; margin: 4px 0 8px; }
th { text-align: left; padding-right: 16px; vertical-align: top; white-space: nowrap; }
a { color: #1f5fa8; text-decoration: none; }
.plots { display: flex; flex-wrap: wrap; gap: 0 16px; } .plots > div { width: 430px; }
svg text { font-size: 11px; fill: #555; } .grid { stroke: #e4e4e4; }
.limit { fill: none; stroke: #222; } .area { fill: #9dbfe3; }
.compute { fill: #1f6fc0; background: #1f6fc0; }
.memory { fill: #e07b1a; background: #e07b1a; } .measured { background: #777; }
.plots circle { fill-opacity: .55; }
.cluster { display: flex; border: 1px solid #aaa; border-radius: 6px; }
.cluster svg { flex: none; } .cluster path { fill: none; stroke: #888; stroke-opacity: .6; }
.cluster path.critical { stroke: #222; stroke-opacity: 1; }
.rows { flex: 1; min-width: 0; }
.row { display: flex; height: 22px; line-height: 22px; font-size: 13px; white-space: nowrap; }
.row:nth-child(even) { background: #f5f5f5; } .row:target { background: #fff1b8; }
.row > * { flex: none; width: 84px; padding-right: 8px; text-align: right; overflow: hidden; text-overflow: ellipsis; }
.row > :first-child { width: 56px; } .head { font-weight: bold; }
.row > .kind { width: 220px; text-align: left; } .row > .nodes { flex: 1; text-align: left; }
.row.first { box-shadow: 0 1px #555 inset; } .row.outside { color: #777; font-style: italic; }
.bars i { display: block; height: 7px; margin-top: 3px; }
)";

static std::string toHtml(StringRef text) {
  std::string html;
  llvm::raw_string_ostream os(html);
  llvm::printHTMLEscaped(text, os);
  return html;
}

SmallVector<unsigned> xlac::getProducers(const KernelCost &kernel) {
  auto producers = llvm::to_vector_of<unsigned>(llvm::map_range(
      kernel.inputs, [](Source source) { return source.kernel; }));
  llvm::sort(producers);
  producers.erase(llvm::unique(producers), producers.end());
  return producers;
}

namespace {
/// Whole powers of ten around some positive values.
struct LogAxis {
  void include(double value) {
    low = std::min<int>(low, std::floor(std::log10(value)));
    high = std::max<int>(high, std::floor(std::log10(value)) + 1);
  }
  double place(double value, double from, double to) const {
    return std::lerp(from, to, (std::log10(value) - low) / (high - low));
  }

  int low = INT_MAX, high = INT_MIN;
};

struct Point {
  size_t kernel;
  double x, y;
};

class PageWriter {
public:
  PageWriter(const Page &page, llvm::raw_ostream &os);

  void write();

private:
  void startPlot(StringRef title, StringRef caption, StringRef xLabel);
  void writeScatter(ArrayRef<Point> points, const LogAxis &xAxis,
                    const LogAxis &yAxis,
                    ArrayRef<std::pair<double, double>> limit);
  void writeRoofline();
  void writeComparison();
  void writeArena();
  void writeHead();
  void writeRow(size_t number, bool isAnchor);
  void writeSlowest();
  void writeGraph();

  const Page &page;
  const Estimate &estimate;
  llvm::raw_ostream &os;
  bool isMeasured = false;
  /// The time that a whole bar stands for.
  double longest = 0;
};
} // namespace

PageWriter::PageWriter(const Page &page, llvm::raw_ostream &os)
    : page(page), estimate(page.estimate), os(os) {
  for (auto [kernel, measured] :
       llvm::zip_equal(estimate.kernels, page.measured)) {
    isMeasured |= measured.has_value();
    longest = std::max({longest, kernel.seconds, measured.value_or(0)});
  }
}

void PageWriter::startPlot(StringRef title, StringRef caption,
                           StringRef xLabel) {
  os << fmt::format(
      "<div><h2>{0}</h2><p>{1}</p><svg width='430' height='280'>\n"
      "<text x='{2:.2f}' y='274' text-anchor='middle'>{3}</text>\n",
      title, caption, (plotLeft + plotRight) / 2, xLabel);
}

/// A point's area grows with its kernel's share of the time. Ends the plot.
void PageWriter::writeScatter(ArrayRef<Point> points, const LogAxis &xAxis,
                              const LogAxis &yAxis,
                              ArrayRef<std::pair<double, double>> limit) {
  auto getX = [&](double x) { return xAxis.place(x, plotLeft, plotRight); };
  auto getY = [&](double y) { return yAxis.place(y, plotBottom, plotTop); };
  for (int power = xAxis.low; power <= xAxis.high; ++power)
    os << fmt::format(
        "<path class='grid' d='M{0:.2f} {1:.2f}V{2:.2f}'/>"
        "<text x='{0:.2f}' y='256' text-anchor='middle'>{3}</text>\n",
        getX(std::pow(10, power)), plotTop, plotBottom,
        formatAmount(std::pow(10, power)));
  for (int power = yAxis.low; power <= yAxis.high; ++power)
    os << fmt::format(
        "<path class='grid' d='M{0:.2f} {1:.2f}H{2:.2f}'/>"
        "<text x='58' y='{1:.2f}' dy='4' text-anchor='end'>{3}</text>\n",
        plotLeft, getY(std::pow(10, power)), plotRight,
        formatAmount(std::pow(10, power)));
  os << "<polyline class='limit' points='";
  for (auto [x, y] : limit)
    os << fmt::format("{:.2f},{:.2f} ", getX(x), getY(y));
  os << "'/>\n";
  for (const Point &point : points) {
    const KernelCost &kernel = estimate.kernels[point.kernel];
    os << fmt::format(
        "<a href='#k{0}'><circle class='{1}' cx='{2:.2f}' cy='{3:.2f}' "
        "r='{4:.2f}'>"
        "<title>{5}</title></circle></a>\n",
        point.kernel, kernel.getBound(), getX(point.x), getY(point.y),
        2.5 + 12 * std::sqrt(divide(kernel.seconds, estimate.seconds)),
        toHtml(formatNodes(kernel.nodes, 1)));
  }
  os << "</svg></div>\n";
}

void PageWriter::writeRoofline() {
  double peak = estimate.peakFlopsPerSecond, rate = estimate.peakBytesPerSecond;
  LogAxis xAxis, yAxis;
  xAxis.include(peak / rate);
  yAxis.include(peak);
  SmallVector<Point> points;
  for (auto [number, kernel] : llvm::enumerate(estimate.kernels)) {
    double seconds = page.measured[number].value_or(kernel.seconds);
    if (kernel.flops == 0 || kernel.bytes == 0 || seconds == 0)
      continue;
    points.push_back(
        {number, kernel.flops / kernel.bytes, kernel.flops / seconds});
    xAxis.include(points.back().x);
    yAxis.include(points.back().y);
  }
  double left = std::pow(10, xAxis.low), right = std::pow(10, xAxis.high);
  yAxis.include(left * rate);
  startPlot("Roofline",
            (Twine(isMeasured ? "Measured" : "Predicted") +
             " FLOP/s. Caches and Winograd can pass the roof.")
                .str(),
            "FLOPs for each byte");
  writeScatter(points, xAxis, yAxis,
               {{left, left * rate}, {peak / rate, peak}, {right, peak}});
}

void PageWriter::writeComparison() {
  LogAxis axis;
  axis.include(1);
  SmallVector<Point> points;
  for (auto [number, kernel, measured] :
       llvm::enumerate(estimate.kernels, page.measured)) {
    if (kernel.seconds == 0 || measured.value_or(0) == 0)
      continue;
    points.push_back({number, 1e6 * *measured, 1e6 * kernel.seconds});
    axis.include(points.back().x);
    axis.include(points.back().y);
  }
  double low = std::pow(10, axis.low), high = std::pow(10, axis.high);
  startPlot("Predicted beside measured",
            "Predicted microseconds of each kernel.", "measured microseconds");
  writeScatter(points, axis, axis, {{low, low}, {high, high}});
}

void PageWriter::writeArena() {
  startPlot("Arena over time",
            "Bytes of live tensors, and the size of the arena.",
            "predicted time");
  os << fmt::format("<path class='area' d='M{:.2f} {:.2f}", plotLeft,
                    plotBottom);
  double time = 0;
  for (const KernelCost &kernel : estimate.kernels) {
    time += kernel.seconds;
    os << fmt::format(
        "V{:.2f}H{:.2f}",
        std::lerp(plotBottom, plotTop,
                  divide(kernel.liveBytes, estimate.memory.arena)),
        std::lerp(plotLeft, plotRight, divide(time, estimate.seconds)));
  }
  os << fmt::format(
      "V{0:.2f}Z'/>\n"
      "<path class='limit' d='M{3:.2f} {1:.2f}H{2:.2f}V{0:.2f}H{3:.2f}'/>\n"
      "<text x='58' y='{1:.2f}' dy='4' text-anchor='end'>{4}</text>"
      "<text x='58' y='256' text-anchor='end'>0</text>"
      "<text x='{3:.2f}' y='256' text-anchor='end'>{5}</text></svg></div>\n",
      plotBottom, plotTop, plotLeft, plotRight,
      formatAmount(estimate.memory.arena, "B"),
      formatSeconds(estimate.seconds));
}

void PageWriter::writeHead() {
  os << "<div class='row head'><span></span><span></span><span>predicted</span>"
     << (isMeasured ? "<span>measured</span>" : "")
     << "<span>cluster</span><span>calls</span><span class='kind'>kernel</span>"
        "<span class='nodes'>nodes</span></div>\n";
}

void PageWriter::writeRow(size_t number, bool isAnchor) {
  const KernelCost &kernel = estimate.kernels[number];
  std::optional<double> measured = page.measured[number];
  auto writeBar = [&](StringRef kind, double seconds) {
    os << fmt::format("<i class='{}' style='width:{:.1f}%'></i>", kind,
                      100 * divide(seconds, longest));
  };
  bool isFirst = isAnchor && number > 0 &&
                 estimate.kernels[number - 1].cluster != kernel.cluster;
  os << fmt::format(
      "<div class='row{1}{2}'{3}><a href='#k{0}'>{0}{4}</a><span class='bars'>",
      number, isFirst ? " first" : "", kernel.cluster ? "" : " outside",
      isAnchor ? fmt::format(" id='k{}'", number) : "",
      kernel.isCritical ? "*" : "");
  writeBar(kernel.getBound(), kernel.seconds);
  if (measured)
    writeBar("measured", *measured);
  os << "</span><span>" << formatSeconds(kernel.seconds) << "</span>";
  if (isMeasured)
    os << "<span>" << (measured ? formatSeconds(*measured) : "-") << "</span>";
  os << "<span>" << (kernel.cluster ? std::to_string(*kernel.cluster) : "none")
     << "</span>";
  os << fmt::format(
      "<span>{0}{1}</span><span class='kind' title='{2}: {3}, {4}'>{2}</span>"
      "<span class='nodes' title='{5}'>{6}</span></div>\n",
      formatAmount(kernel.calls), kernel.isInaccurate ? "?" : "",
      toHtml(escape(kernel.description)), formatAmount(kernel.flops, "FLOP"),
      formatAmount(kernel.bytes, "B"),
      toHtml(formatNodes(kernel.nodes, maxNamedNodes)),
      toHtml(formatNodes(kernel.nodes)));
}

void PageWriter::writeSlowest() {
  auto order = llvm::to_vector(llvm::seq(estimate.kernels.size()));
  auto getSeconds = [&](size_t number) {
    return page.measured[number].value_or(estimate.kernels[number].seconds);
  };
  llvm::sort(order, [&](size_t lhs, size_t rhs) {
    return std::pair(-getSeconds(lhs), lhs) < std::pair(-getSeconds(rhs), rhs);
  });
  os << "<h2>Slowest kernels</h2><div>\n";
  writeHead();
  for (size_t number : ArrayRef(order).take_front(maxSlowest))
    writeRow(number, /*isAnchor=*/false);
  os << "</div>\n";
}

void PageWriter::writeGraph() {
  constexpr int right = marginWidth - 6;
  auto getY = [](size_t number) {
    return (number + 1) * rowHeight + rowHeight / 2;
  };
  os << fmt::format(
      "<h2>Graph</h2><p>The clusters and their kernels, in the order of "
      "the run. Data flows down the arcs, and the dark ones are on the "
      "critical path.</p>\n<div class='cluster'><svg width='{0}' "
      "height='{1}'>\n",
      marginWidth, (estimate.kernels.size() + 1) * rowHeight);
  std::optional<size_t> lastCritical;
  for (auto [number, kernel] : llvm::enumerate(estimate.kernels)) {
    for (unsigned producer : getProducers(kernel)) {
      double bulge =
          std::min(14 + 22 * std::log2(number - producer), 1.3 * right);
      os << fmt::format(
          "<path{0} d='M{1} {2}C{3:.0f} {2} {3:.0f} {4} {1} {4}'/>",
          kernel.isCritical && lastCritical == producer ? " class='critical'"
                                                        : "",
          right, getY(producer), right - bulge, getY(number));
    }
    os << fmt::format("<circle class='{0}' cx='{1}' cy='{2}' r='4'/>\n",
                      kernel.getBound(), right, getY(number));
    if (kernel.isCritical)
      lastCritical = number;
  }
  os << "</svg><div class='rows'>\n";
  writeHead();
  for (size_t number = 0; number < estimate.kernels.size(); ++number)
    writeRow(number, /*isAnchor=*/true);
  os << "</div></div>\n";
}

void PageWriter::write() {
  os << fmt::format(
      "<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'>"
      "<title>{0}</title>\n<style>{1}</style></head><body>"
      "<h1>{0}</h1><table>\n",
      toHtml(page.title), style);
  for (const auto &[label, text] : page.summary)
    os << fmt::format("<tr><th>{}</th><td>{}</td></tr>\n", label, toHtml(text));
  os << "</table><p>Blue kernels are bound by compute, and orange ones by "
        "memory.</p><div class='plots'>\n";
  if (estimate.clusters > 0)
    writeRoofline();
  if (isMeasured)
    writeComparison();
  writeArena();
  os << "</div>\n";
  if (estimate.kernels.size() > maxSlowest)
    writeSlowest();
  writeGraph();
  os << "</body></html>\n";
}

void xlac::writeHtml(const Page &page, llvm::raw_ostream &os) {
  PageWriter(page, os).write();
}
