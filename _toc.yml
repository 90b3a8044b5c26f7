format: jb-book
root: chapters/index
parts:
  - caption: A learning rate that tires
    numbered: 1
    chapters:
      - file: chapters/depression/sarsa
      - file: chapters/depression/synapse
      - file: chapters/depression/learning-rate
      - file: chapters/depression/pendulum
      - file: chapters/depression/figure1
      - file: chapters/depression/figure2
      - file: chapters/depression/explorer
  - caption: Spikes that learn
    numbered: 1
    chapters:
      - file: chapters/spiking/nef
      - file: chapters/spiking/rule
      - file: chapters/spiking/functions
      - file: chapters/spiking/selection
      - file: chapters/spiking/bandit
  - caption: Beyond the papers
    numbered: 1
    chapters:
      - file: chapters/beyond/silences
      - file: chapters/beyond/why
      - file: chapters/beyond/your-task
      - file: chapters/beyond/recovery
      - file: chapters/beyond/race
      - file: chapters/beyond/rats
  - caption: In closing
    chapters:
      - file: chapters/closing
  - caption: Reference
    chapters:
      - file: chapters/reference/claims
      - file: chapters/reference/readings
      - file: chapters/reference/notation
      - file: chapters/reference/commands
      - file: chapters/reference/api
      - file: chapters/reference/api-pendulum
      - file: chapters/reference/api-tasks
      - file: chapters/reference/api-tuning
      - file: chapters/reference/api-rules
      - file: chapters/reference/api-equations
      - file: chapters/reference/api-spiking
      - file: chapters/reference/api-bandit
      - file: chapters/reference/api-labs
      - file: chapters/reference/speed
      - file: chapters/reference/bibliography
      - file: chapters/reference/build
