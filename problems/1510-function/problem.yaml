# yaml-language-server: $schema=../problem.schema.json
extends: "1510"
name: Stone Game IV, as a function
function: { name: judge_winnability, arguments: [n], returns: bool }
