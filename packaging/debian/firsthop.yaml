# Every key is in /usr/share/doc/firsthop/docs/service-operations.md. Secrets go in secrets.env.
# After a change: firsthop config check /etc/firsthop/firsthop.yaml && systemctl restart firsthop
listen: 127.0.0.1:8080
data: /var/lib/firsthop
