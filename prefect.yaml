# Deployments for a Prefect installation that has bunrui installed beside its worker. See docs/prefect.md.
name: bunrui

definitions:
  work_pool: &work_pool
    name: bunrui

# The code comes from the installed package, so there is nothing to build, push or pull.
pull: []

deployments:
  - name: ingest
    entrypoint: bunrui.flows.ingest.ingest
    work_pool: *work_pool
  - name: manual
    entrypoint: bunrui.flows.manual.manual
    work_pool: *work_pool
  - name: rebuild
    entrypoint: bunrui.flows.rebuild.rebuild
    work_pool: *work_pool
  - name: rollback
    entrypoint: bunrui.flows.rollback.rollback
    work_pool: *work_pool
  - name: forget
    entrypoint: bunrui.flows.forget.forget
    work_pool: *work_pool
  - name: evaluate
    entrypoint: bunrui.flows.evaluate.evaluate
    work_pool: *work_pool
  - name: experiment
    entrypoint: bunrui.flows.experiment.experiment
    work_pool: *work_pool
  - name: classify
    entrypoint: bunrui.flows.classify.classify
    work_pool: *work_pool
  - name: demo
    entrypoint: bunrui.flows.demo.demo
    work_pool: *work_pool
  - name: filter-train
    entrypoint: bunrui.flows.filter_train.filter_train
    work_pool: *work_pool
  - name: filter-apply
    entrypoint: bunrui.flows.filter_apply.filter_apply
    work_pool: *work_pool
  - name: filter-next
    entrypoint: bunrui.flows.filter_next.filter_next
    work_pool: *work_pool
  - name: filter-watch
    entrypoint: bunrui.flows.filter_watch.filter_watch
    work_pool: *work_pool
  - name: review
    entrypoint: bunrui.flows.review.review
    work_pool: *work_pool
  - name: nightly
    entrypoint: bunrui.flows.nightly.nightly
    work_pool: *work_pool
    schedules:
      - cron: 0 2 * * *
        timezone: Asia/Tokyo
