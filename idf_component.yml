version: "0.1.0"
description: CPU profiler with full call stacks by task and core, from the optimised build
license: MIT
dependencies:
  idf: ">=4.4,<6.0"
