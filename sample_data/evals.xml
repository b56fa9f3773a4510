<?xml version="1.0" encoding="utf-8"?>
<!-- Synthetic: a JUnit report of four evaluations of code-helper. -->
<testsuites>
  <testsuite name="evals" timestamp="2026-11-02T10:15:00+00:00" tests="4" failures="1" skipped="1">
    <testcase classname="evals.refactoring" name="renames_a_function" time="4.2"/>
    <testcase classname="evals.refactoring" name="extracts_a_method" time="6.1"/>
    <testcase classname="evals.refactoring" name="keeps_comments" time="5.0">
      <failure message="A comment was lost."/>
    </testcase>
    <testcase classname="evals.refactoring" name="splits_a_module" time="0">
      <skipped/>
    </testcase>
  </testsuite>
</testsuites>
