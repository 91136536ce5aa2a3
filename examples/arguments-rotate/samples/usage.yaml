one step: { arguments: ["1"], input: abc, answer: bca }
no argument: { exit: 1, answer: { matches: "(?i)usage" } }
