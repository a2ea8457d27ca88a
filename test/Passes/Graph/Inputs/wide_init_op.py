"""Prints a graph whose init op sets N variables to 1 in one call with N results, and whose output is their sum."""

import sys

numbers = range(int(sys.argv[1]))
count = len(numbers)


def each(pattern: str, separator: str = ", ") -> str:
    return separator.join(pattern.replace("NUMBER", str(number)) for number in numbers)


variable = """
  %vNUMBER:2 = graph.node "VarHandleOp"() {dtype = f32} -> 1 loc("vNUMBER")
  %rNUMBER:2 = graph.node "ReadVariableOp"(%vNUMBER#0) {} -> 1 loc("rNUMBER")"""
write = """
  %wNUMBER = graph.node "AssignVariableOp"(%vNUMBER, %one#0) {} -> 0 loc("wNUMBER")"""

print(f"""graph.func @main attributes {{graph.init_op = "init"}} {{{each(variable, "")}
  %set:{count + 1} = graph.node "StatefulPartitionedCall"({each("%vNUMBER#0")}) {{f = @set}} -> {count} loc("set")
  %init:2 = graph.node "AddN"({each("%set#NUMBER")}) {{}} -> 1 loc("init")
  %y:2 = graph.node "AddN"({each("%rNUMBER#0")}) {{}} -> 1 loc("y")
  graph.return()
}}
graph.func @set {{
^bb0({each("%vNUMBER: !graph.tensor")}):
  %one:2 = graph.node "Const"() {{value = dense<1.0> : tensor<f32>}} -> 1 loc("one"){each(write, "")}
  graph.return({each("%one#0")}) after({each("%wNUMBER")})
}}""")
