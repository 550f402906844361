zabbix_export:
  version: '6.0'
  media_types:
    - name: firsthop
      type: WEBHOOK
      description: 'Sends problems and recoveries to firsthop. Set the global macros {$FIRSTHOP.URL} and {$FIRSTHOP.TOKEN}.'
      attempts: '20'
      attempt_interval: 30s
      parameters:
        - name: url
          value: '{$FIRSTHOP.URL}/v1/hooks/zabbix'
        - name: token
          value: '{$FIRSTHOP.TOKEN}'
        - name: event_id
          value: '{EVENT.ID}'
        - name: event_value
          value: '{EVENT.VALUE}'
        - name: name
          value: '{EVENT.NAME}'
        - name: severity
          value: '{EVENT.SEVERITY}'
        - name: data
          value: '{EVENT.OPDATA}'
        - name: tags
          value: '{EVENT.TAGSJSON}'
        - name: description
          value: '{TRIGGER.DESCRIPTION}'
        - name: host
          value: '{HOST.HOST}'
        - name: host_groups
          value: '{TRIGGER.HOSTGROUP.NAME}'
      script: |
        var problem = JSON.parse(value), url = problem.url, request = new HttpRequest();
        request.addHeader('Authorization: Bearer ' + problem.token);
        request.addHeader('Content-Type: application/json');
        delete problem.url;
        delete problem.token;
        var answer = request.post(url, JSON.stringify(problem));
        if (request.getStatus() < 200 || request.getStatus() > 299) {
            throw 'firsthop answered ' + request.getStatus() + ': ' + answer;
        }
        return answer;
      message_templates:
        - event_source: TRIGGERS
          operation_mode: PROBLEM
          subject: '{EVENT.NAME}'
          message: Problem
        - event_source: TRIGGERS
          operation_mode: RECOVERY
          subject: '{EVENT.NAME}'
          message: Recovery
