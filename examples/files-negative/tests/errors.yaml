no such file: { arguments: [missing.raw, out.raw], exit: 1 }
