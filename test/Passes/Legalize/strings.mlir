// RUN: xlac-opt %s --legalize --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: func.func @main
// CHECK: %[[BYTES:.*]] = core.constant dense<[97, 98, 99]>
// CHECK: %[[STARTS:.*]] = core.constant dense<[0, 2, 2]>
// CHECK: %[[LENGTHS:.*]] = core.constant dense<[2, 0, 1]>
// CHECK: core.strings %[[BYTES]] starts %[[STARTS]] lengths %[[LENGTHS]]
graph.func @main attributes {feeds = ["at"], feed_types = [tensor<2xi32>], fetches = ["out"]} {
^bb0(%at: !graph.tensor):
  %words:2 = graph.node "Const"() {dtype = i128, value = dense<["ab", "", "c"]> : tensor<3x!graph.opaque<"DT_STRING">>} -> 1
  %out:2 = graph.node "Gather"(%words#0, %at) {} -> 1
  graph.return(%out#0)
}

// -----

// Text whose length the graph limits needs no bound and no check. A separator and a
// fill that are left out are empty.
// CHECK-LABEL: func.func @main
// CHECK: core.text "format"({{.*}}) options [100, 0, -1, -1] capacity 94
// CHECK: %[[SEPARATOR:.*]] = core.constant dense<0> : tensor<i128>
// CHECK: core.text "join"({{.*}}, %[[SEPARATOR]]) capacity 188
// CHECK-NOT: core.check
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2xi32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %a:2 = graph.node "AsString"(%x) {} -> 1
  %out:2 = graph.node "StringJoin"(%a#0, %a#0) {} -> 1
  graph.return(%out#0)
}

// -----

// CHECK-LABEL: func.func @main
// CHECK: %[[TEXT:.*]] = core.text "lower"(%arg0) capacity 300
// CHECK: core.text "is_lost"(%[[TEXT]])
// CHECK: core.check {{.*}}the text is over its bound of 100 bytes
module attributes {core.bound = 100 : i64} {
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<3xi128>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %out:2 = graph.node "StringLower"(%x) {} -> 1
  graph.return(%out#0)
}
}

// -----

// The room for n-grams grows with the bound, and not with its square.
// CHECK-LABEL: func.func @main
// CHECK: core.check {{.*}}the tokens of a text are over their bound of 100000
// CHECK: core.text "ngrams"({{.*}} capacity 1448576 {{.*}} -> tensor<100000xi128>
module attributes {core.bound = 100000 : i64} {
graph.func @main attributes {feeds = ["x", "splits"], feed_types = [tensor<1xi128>, tensor<2xi64>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %splits: !graph.tensor):
  %sep:2 = graph.node "Const"() {dtype = i128, value = dense<" "> : tensor<!graph.opaque<"DT_STRING">>} -> 1
  %words:4 = graph.node "StringSplitV2"(%x, %sep#0) {} -> 3
  %out:3 = graph.node "StringNGrams"(%words#1, %splits) {separator = " ", ngram_widths = [2], left_pad = "", right_pad = "", pad_width = 0, preserve_short_sequences = false} -> 2
  graph.return(%out#0)
}
}

// -----

// A row has room for the tokens of one text, and not for those of all.
// CHECK-LABEL: func.func @main
// CHECK-SAME: -> (tensor<8x100xi128>
// CHECK: core.check {{.*}}a size is over its bound of 100
module attributes {core.bound = 100 : i64} {
graph.func @main attributes {feeds = ["x", "splits"], feed_types = [tensor<8xi128>, tensor<9xi64>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %splits: !graph.tensor):
  %sep:2 = graph.node "Const"() {dtype = i128, value = dense<" "> : tensor<!graph.opaque<"DT_STRING">>} -> 1
  %any:2 = graph.node "Const"() {dtype = i64, value = dense<-1> : tensor<i64>} -> 1
  %words:4 = graph.node "StringSplitV2"(%x, %sep#0) {} -> 3
  %out:2 = graph.node "RaggedTensorToTensor"(%any#0, %words#1, %sep#0, %splits) {row_partition_types = ["ROW_SPLITS"]} -> 1
  graph.return(%out#0)
}
}

// -----

// A gather repeats one string at worst, and not the text of all.
// CHECK-LABEL: func.func @main
// CHECK: core.text "upper"({{.*}}) capacity 94000
graph.func @main attributes {feeds = ["x", "at"], feed_types = [tensor<1000xi32>, tensor<1000xi32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %at: !graph.tensor):
  %a:2 = graph.node "AsString"(%x) {} -> 1
  %b:2 = graph.node "Add"(%a#0, %a#0) {} -> 1
  %c:2 = graph.node "Gather"(%b#0, %at) {} -> 1
  %out:2 = graph.node "StringUpper"(%c#0) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<3xi128>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  // expected-error @below {{needs a bound for the bytes of each string that it makes}}
  %out:2 = graph.node "StringUpper"(%x) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<3xi128>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %sep:2 = graph.node "Const"() {dtype = i128, value = dense<" "> : tensor<!graph.opaque<"DT_STRING">>} -> 1
  // expected-error @below {{needs a bound for the number of tokens in a text}}
  %out:4 = graph.node "StringSplitV2"(%x, %sep#0) {} -> 3
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<3xi128>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  // expected-error @below {{StaticRegexFullMatch cannot be compiled: the regular expression has}}
  %out:2 = graph.node "StaticRegexFullMatch"(%x) {pattern = "a(b"} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x", "pattern"], feed_types = [tensor<3xi128>, tensor<i128>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %pattern: !graph.tensor):
  // expected-error @below {{depends on the value of the feed 'pattern'}}
  %out:2 = graph.node "RegexFullMatch"(%x, %pattern) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<3xi32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  // expected-error @below {{takes a precision or a notation only for floats}}
  %out:2 = graph.node "AsString"(%x) {precision = 2} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<3xi128>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  // expected-error @below {{supports only UTF-8, but its input_encoding is 'Shift-JIS'}}
  %out:3 = graph.node "UnicodeDecode"(%x) {input_encoding = "Shift-JIS"} -> 2
  graph.return(%out#0)
}
