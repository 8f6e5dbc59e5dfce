// Written by 'assay pipeline jenkins'. Only the own steps outlast writing it again.
// Cells, builds and needs are read from the project file when a build starts.
// Plan smoke: unit, tutorials
// Plan pr: unit, tutorials, gpu
// Plan full: unit, tutorials, gpu
// Plan options: unit, engine, formulas, tutorials
// Plan speed: speed
// Plan nightly: unit, formulas, tutorials, gpu, large

// BEGIN own steps
// SPDX-License-Identifier: Apache-2.0

// A task has a phase (plan, gate_build, gate, build, test or merge), a name, and what its builds
// or suites need: label, cpus, gpus, and memory in MiB.
def labelFor(task) {
  if (task.gpus > 0) { return 'gpu' }
  if (task.phase == 'build' && task.flags.contains('cuda=on')) { return 'cuda' }
  return task.label
}

def minutesFor(task) {
  return 120
}

// The assay that tests oprt is that of the same commit.
def around(task, body) {
  sh './dev run --dry-run'
  withEnv(["PATH+ASSAY=${pwd()}/build/bin"]) { body() }
}

def afterMerge(passed) {
}

// END own steps

board = [assay: 'assay', seed: '', open: true, tasks: [], packs: [], bundles: []]

def onAgent(task, body) {
  node(labelFor(task)) {
    timeout(time: minutesFor(task) + 15, unit: 'MINUTES') {
      checkout scm
      sh 'rm -rf .assay/pipeline && mkdir -p .assay/pipeline/bundles && echo "*" > .assay/pipeline/.gitignore'
      // Parameters reach the shell as variables, never as text, and under names that no test reads.
      withEnv(['PLAN=', 'SEED=', 'SHARDS=',
               "ASSAY_PLAN=${params.PLAN ?: ''}",
               "ASSAY_SEED=${board.seed ?: params.SEED ?: ''}",
               "ASSAY_SHARDS=${params.SHARDS ?: '2'}"]) {
        around(task, body)
      }
    }
  }
}

def chore(phase) {
  return [phase: phase, name: phase, label: '', cpus: 1, gpus: 0, memory: 0]
}

def selection() {
  return ' ${ASSAY_PLAN:+"--plan=$ASSAY_PLAN"} ${ASSAY_SEED:+"--seed=$ASSAY_SEED"}'
}

def planTasks() {
  onAgent(chore('plan')) {
    def command = board.assay + ' pipeline tasks "--shards=$ASSAY_SHARDS"' + selection()
    def lines = sh(script: command, returnStdout: true).tokenize('\n')
    for (int i = 1; i < lines.size(); i++) {
      def field = lines[i].tokenize('\t')
      board.tasks.add([phase: field[0], name: field[1], title: field[2],
                       label: field[3] == '-' ? '' : field[3], cpus: field[4].toInteger(),
                       gpus: field[5].toInteger(), memory: field[6].toLong(),
                       pack: field[7] == '-' ? '' : field[7], flags: field[8]])
    }
    board.seed = lines[0].tokenize('\t')[1]
    currentBuild.description = 'seed ' + board.seed
  }
}

def perform(task) {
  def builds = task.phase == 'gate_build' || task.phase == 'build'
  def command = "timeout -k 120 ${minutesFor(task)}m ${board.assay} run ${task.flags}"
  command += ' --export "$PWD/.assay/pipeline/bundles/' + task.name + '.assay"'
  if (builds) { command += ' --pack "$PWD/.assay/pipeline/packs/' + task.name + '"' }
  if (task.pack) { command += ' --packed "$PWD/.assay/pipeline/packs/' + task.pack + '"' }
  onAgent(task) {
    if (task.pack) { dir('.assay/pipeline') { unstash 'pack-' + task.pack } }
    def status = sh(script: command, returnStatus: true, label: task.title)
    dir('.assay/pipeline') {
      stash name: 'bundle-' + task.name, includes: 'bundles/*', allowEmpty: true
      board.bundles.add('bundle-' + task.name)
      if (builds && status == 0) {
        stash name: 'pack-' + task.name, includes: 'packs/**'
        board.packs.add(task.name)
      }
    }
    // 3 is for work that was not done, as in a shard with no tests. The merge judges that.
    if (status != 0 && status != 3) { error "${task.name} ended with status ${status}" }
  }
}

def branchFor(task) {
  return {
    def done = false
    catchError(buildResult: 'FAILURE', stageResult: 'FAILURE', catchInterruptions: false) {
      perform(task)
      done = true
    }
    if (!done && task.phase.startsWith('gate')) { board.open = false }
  }
}

def runPhase(phase) {
  def branches = [:]
  for (int i = 0; i < board.tasks.size(); i++) {
    def task = board.tasks[i]
    if (task.phase == phase && (!task.pack || board.packs.contains(task.pack))) {
      branches[task.name + ': ' + task.title] = branchFor(task)
    }
  }
  if (branches.size() > 0) { parallel branches }
}

def mergeBundles() {
  if (!board.seed) { return }
  onAgent(chore('merge')) {
    dir('.assay/pipeline') {
      for (int i = 0; i < board.bundles.size(); i++) {
        def name = board.bundles[i]
        catchError(buildResult: 'FAILURE', catchInterruptions: false) { unstash name }
      }
    }
    def command = board.assay + ' merge --expect --strict' + selection() +
        ' "$PWD/.assay/pipeline/bundles" --reports "$PWD/.assay/pipeline/assay"' +
        ' -o "$PWD/.assay/pipeline/assay/run.assay"'
    def status = sh(script: command, returnStatus: true, label: 'Merge')
    dir('.assay/pipeline') {
      archiveArtifacts artifacts: 'assay/**'
      junit testResults: 'assay/junit.xml', allowEmptyResults: true
    }
    afterMerge(status == 0)
    if (status != 0) { error(status == 1 ? 'The run failed' : 'The run is incomplete') }
  }
}

pipeline {
  agent none
  options {
    skipDefaultCheckout()
    timeout(time: 24, unit: 'HOURS')
  }
  parameters {
    choice(name: 'PLAN', choices: ['smoke', 'pr', 'full', 'options', 'speed', 'nightly'], description: 'The cells and suites to run')
    string(name: 'SEED', defaultValue: '', trim: true, description: 'Empty for a random seed')
    string(name: 'SHARDS', defaultValue: '2', trim: true, description: 'Agents that share the tests of one build')
  }
  stages {
    stage('Plan') {
      steps { script { planTasks() } }
    }
    stage('Gates') {
      steps {
        script {
          runPhase('gate_build')
          runPhase('gate')
        }
      }
    }
    stage('Builds') {
      when { expression { board.open } }
      steps { script { runPhase('build') } }
    }
    stage('Tests') {
      when { expression { board.open } }
      steps { script { runPhase('test') } }
    }
  }
  post {
    always { script { mergeBundles() } }
  }
}
