# Runs the public tests on every push. The score is a guide: staff grade the same files on more tests.
judge:
  # It has Rust, C, C++ and Python.
  image: rust:1
  timeout: 10m
  script:
    - if find . -name '*.java' | grep -q .; then apt-get update -qq && apt-get install -y -qq default-jdk-headless; fi
    - chmod +x tools/judge
    - tools/judge run "$(ls problems)" . --junit junit.xml
  artifacts:
    when: always
    reports:
      junit: junit.xml
