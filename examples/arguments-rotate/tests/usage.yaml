not a number: { arguments: [2x], exit: 1 }
two arguments: { arguments: ["1", "2"], exit: 1 }
