# Every replica reads this one file. The database's password comes from PGPASSWORD.
listen: :8080
database: postgres://firsthop@database/firsthop
console:
  url: http://localhost:8080 # the proxy, as people reach it
log: {format: json}
