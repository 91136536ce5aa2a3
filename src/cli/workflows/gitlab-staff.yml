# Grades the class on the hidden tests. Only staff may read this project or its pipelines.
# Set it up once: add .judge/secret's content as the masked CI/CD variable JUDGE_SECRET.
# judge.toml pins its fingerprint, so a missing or different secret stops the job.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "web"

variables:
  SOURCE:
    value: submissions
    description: An LMS download or a folder of students, in this repository
  PROBLEM:
    value: ""
    description: The problem, if the files are not named after it

default:
  # It has Rust, C, C++ and Python.
  image: rust:1
  before_script:
    - chmod +x tools/judge

grade:
  stage: test
  parallel: 4
  script:
    - apt-get update -qq && apt-get install -y -qq --no-install-recommends default-jdk-headless
    - tools/judge grade "$SOURCE" ${PROBLEM:+--problem "$PROBLEM"} --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --deadline 50m
  artifacts:
    when: always
    paths: [results/shards/*/results.json]

report:
  stage: deploy
  when: always
  script:
    - tools/judge report results/shards/* --junit results/junit.xml
  artifacts:
    when: always
    paths: [results/]
    reports:
      junit: results/junit.xml
