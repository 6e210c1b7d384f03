# No `changes` in the rules: a merge request without a pipeline cannot be merged where pipelines must succeed.
__NAME__:
  stage: __STAGE__
  image: python:__PYTHON__
  needs: []
  timeout: 1h
  inherit:
    default: [tags]
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    __SETTINGS__
    ALTERON_FOLDER: __FOLDER__
    FF_USE_NEW_BASH_EVAL_STRATEGY: "true" # so that the runner tells exit status 2 from 1
  cache:
    key: __NAME__
    when: always
    paths:
      - .cache/pip
      - .cache/huggingface/hub
      - .cache/alteron
      - __DVC_CACHE__
  script:
    - |
      unset ALTERON_COMMENT_TOKEN
      export XDG_CACHE_HOME="$CI_PROJECT_DIR/.cache" # GitLab caches only what is inside the checkout
      cd "./$ALTERON_FOLDER" || exit 2
      base="${CI_MERGE_REQUEST_DIFF_BASE_SHA:-$CI_COMMIT_BEFORE_SHA}"
      __CHANGES__
      if "$skip"; then exit 0; fi
    - |
      __INSTALL__
    - |
      __GATE__
      exit "$status" # 0 passed, 1 blocked, 2 no verdict
  artifacts:
    when: always
    paths:
      - __REPORTS__
    reports:
      junit: __JUNIT__

# This needs a token with the scope `api` in the masked variable ALTERON_COMMENT_TOKEN. Limit that variable to the
# environment alteron-comment, and no other job gets it. This one checks nothing out, and reads the report as text.
__NAME__:comment:
  stage: __STAGE__
  image: python:__PYTHON__
  needs:
    - __NAME__
  timeout: 5m
  inherit:
    default: [tags]
  allow_failure: true
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
      when: always
  environment:
    name: alteron-comment
    action: access
  variables:
    GIT_STRATEGY: empty # `none` would leave an earlier job's report in place
    ALTERON_REPORTS: __REPORTS__
  script:
    - |
      export HOST=gitlab NAME=__NAME__ REPORTS="$ALTERON_REPORTS" API="$CI_API_V4_URL" TOKEN="$ALTERON_COMMENT_TOKEN"
      export PROJECT="$CI_MERGE_REQUEST_PROJECT_ID" NUMBER="$CI_MERGE_REQUEST_IID" RUN="$CI_PIPELINE_URL"
      export COMMIT="${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-$CI_COMMIT_SHA}"
      python3 -I - << 'END'
      __COMMENT__
      END
