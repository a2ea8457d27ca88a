"""Prints a concatenation of 2,200 multiples of a vector, and 300 results that each need a kernel of another form."""

vector, parts, sizes = "tensor<3xi32>", range(2200), range(1, 301)
types = [f"tensor<{3 * len(parts)}xi32>", *(f"tensor<{size}xi32>" for size in sizes)]
print(f"func.func @main(%x: {vector}, %y: tensor<300xi32>) -> ({', '.join(types)}) {{")
for i in parts:
    print(f"  %c{i} = core.constant dense<{i + 2}> : {vector}")
    print(f"  %p{i} = core.binary mul %x, %c{i} : {vector} -> {vector}")
inputs = ", ".join(f"%p{i}" for i in parts)
print(f"  %r0 = core.concat {inputs} axis 0 : {', '.join([vector] * len(parts))} -> {types[0]}")
for size in sizes:
    print(f"  %r{size} = core.slice %y starts [299] strides [-1] : tensor<300xi32> -> {types[size]}")
print(f"  return {', '.join(f'%r{i}' for i in range(len(types)))} : {', '.join(types)}\n}}")
