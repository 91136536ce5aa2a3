# yaml-language-server: $schema=../problem.schema.json
extends: "877"
name: Stone Game, with a proof
proof: { starter: starter.c, headers: [problem.h], steps: 250000 }
