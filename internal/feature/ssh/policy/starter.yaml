# A read-only policy for servers: no shell, sudo, terminal or variables.
# `deckhand ssh check HOST -- COMMAND...` shows which rule decides a command.
security:
  - group: default
    allowlist_exact: [uname, uptime, whoami, id, df, free, ps, cat, zcat, head, tail, grep, zgrep, ls, wc, stat, du, sort, uniq, cut,
      systemctl, journalctl]
    denylist_exact: [rm, dd, mkfs, shutdown, reboot, halt, poweroff, chmod, chown]
    denylist_regex: ['^mkfs\.']
    arg_deny_regex: ['^--no-preserve-root', '^--recursive', '^--force', '/dev/sd']
    max_output_bytes: 32768 # more than this, and agents' clients refuse the reply
    working_dir_allow: [/var/log]
    path_allow: [/var/log]
    write_allow: [] # where files may be uploaded and edited
    # Only what is listed is allowed. An option that ends with = takes a value.
    programs:
      uname: {options: [-a, -s, -n, -r, -v, -m, -p, -i, -o, --all]}
      uptime: {options: [-p, -s, --pretty, --since]}
      whoami: {}
      id: {options: [-u, -g, -G, -n, -r], operands: '^\w[\w.-]*$'}
      df: {options: [-a, -h, -H, -i, -k, -l, -m, -P, -T, -t=, -x=, --total, --human-readable], operands: '^/'}
      free: {options: [-b, -k, -m, -g, -h, -t, -w, --human]}
      # ps falls back to BSD syntax, in which an e shows environments, so whole forms are listed.
      ps:
        forms:
          - '^$'
          - '^(ax|axu|aux|auxf|auxw|auxww|-e|-A|-f|-ef|-eF|-Af|-efH)( --sort=-?(%cpu|%mem|pcpu|pmem|rss|pid|time))?$'
          - '^(-f )?-p \d+$'
          - '^(-eo|-e -o|-p \d+ -o|-o) pid(,(ppid|user|stat|etime|time|%cpu|%mem|pcpu|pmem|rss|vsz|comm|cmd|args))*( --sort=-?(%cpu|%mem|pcpu|pmem|rss|pid|time))?$'
      cat: {options: [-n, -b, -s, -A, -v], operands: '.'}
      zcat: {options: [-f], operands: '.'}
      head:
        options: [-n=, -c=, -q, -v, --lines=, --bytes=, '-0', '-1', '-2', '-3', '-4', '-5', '-6', '-7', '-8', '-9']
        operands: '.'
      tail:
        options: [-n=, -c=, -f, -F, -q, -v, --lines=, --bytes=, --follow, '-0', '-1', '-2', '-3', '-4', '-5', '-6', '-7', '-8', '-9']
        operands: '.'
      grep:
        options: [-a, -c, -E, -F, -h, -H, -i, -I, -l, -L, -n, -o, -P, -q, -r, -s, -v, -w, -x, -e=, -m=, -A=, -B=, -C=,
          --include=, --exclude=, --line-buffered]
        operands: '^'
      zgrep: {options: [-a, -c, -E, -F, -h, -H, -i, -l, -L, -n, -o, -q, -s, -v, -w, -x, -e=, -m=, -A=, -B=, -C=], operands: '^'}
      sort: {options: [-b, -f, -h, -n, -r, -s, -u, -V, -k=, -t=], operands: '.'}
      uniq: {options: [-c, -d, -i, -u], operands: '.'}
      cut: {options: [-s, -b=, -c=, -d=, -f=], operands: '.'}
      ls: {options: ['-1', -a, -A, -d, -F, -h, -i, -l, -n, -r, -s, -S, -t], operands: '.'}
      wc: {options: [-c, -l, -m, -w], operands: '.'}
      stat: {options: [-t, -c=, --format=], operands: '.'}
      du: {options: [-a, -b, -c, -h, -k, -m, -s, -x, -d=, --max-depth=], operands: '.'}
      systemctl:
        subcommands: [status, is-active, list-units]
        options: [-a, -l, -n=, -t=, --all, --full, --failed, --lines=, --type=, --state=, --no-pager, --no-legend, --plain]
        operands: '^[\w@*][\w@*:.\\-]*$'
      journalctl:
        options: [-b, -e, -f, -k, -r, -x, -u=, -n=, -p=, --follow, --unit=, --lines=, --priority=, --since=, --until=, --no-pager]
