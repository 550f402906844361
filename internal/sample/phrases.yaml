# The made-up desk's language. In a phrase, {a|b} is a choice, and {name} is filled in:
# thing, site, host, job, number, time, reporter, next (the next expert) or team (their team).
#
# A topic's "by" says what decides who owns a ticket: its thing, its site, its host or its job.
# "near" names the topic that it is mistaken for. The first team is the first line.
topics:
  - name: passwords
    team: Service desk
    type: Access
    weight: 11
    near: accounts
    by: site
    things: [Windows, the portal, my laptop, the time clock, webmail]
    titles: ["{Password|password|PW} {reset|expired|not working}", "Locked out of {thing}", "{Can't|Cannot|unable to} log in to {thing}", "Account locked{| again}"]
    details: ["I changed my password {yesterday|on Friday} and {thing} no longer accepts it.", "It says the account is locked after too many attempts.", "Back from leave and I have forgotten my password.", "The self-service reset page never sends me the link."]
    fixes: ["Reset the password and unlocked the account.", "Unlocked the account; an old password was cached on the phone.", "Verified the caller and issued a temporary password."]
  - name: software
    team: Service desk
    type: Software
    weight: 6
    near: laptops
    by: thing
    things: [Acrobat, Visio, Excel, AutoCAD, Chrome, Power BI]
    titles: ["{Install|Need|Please install} {thing}", "{thing} {crashes|freezes|will not start}", "Licence expired in {thing}"]
    details: ["I need {thing} for a new project, and my manager has approved.", "{thing} closes by itself as soon as I open a large file.", "The software centre shows the installation as failed with 0x8007{number}.", "A licence warning pops up at every start."]
    fixes: ["Deployed {thing} from the software centre.", "Repaired the {thing} installation and cleared its cache.", "Assigned a {thing} licence."]
  - name: vpn
    team: Network
    type: Network
    weight: 6
    near: mfa
    by: thing
    things: [the VPN, GlobalProtect, the remote gateway]
    titles: ["VPN {drops|disconnects|keeps dropping}{| every few minutes}", "Cannot connect to {thing} from {home|the hotel}", "VPN error {809|691|442}", "VPN Verbindung bricht ab"]
    details: ["The tunnel connects, then drops after {five|ten} minutes.", "{thing} hangs on 'securing connection' and times out.", "It warns that the gateway certificate is not trusted.", "Internet at home is fine, but I reach nothing internal."]
    fixes: ["Renewed the gateway certificate.", "Lowered the tunnel MTU and pushed a new VPN profile.", "The address pool on the gateway was exhausted; enlarged it."]
  - name: wifi
    team: Network
    type: Network
    weight: 4
    near: laptops
    by: site
    things: [the warehouse, the canteen, the second floor, the training room]
    titles: ["{Wi-Fi|wifi|WLAN} {slow|down|unstable} in {thing}", "No network in {thing}", "Guest wifi not working at {site}"]
    details: ["Several of us in {thing} at {site} lose the wireless signal.", "The access point blinks orange.", "Laptops connect but get no IP address.", "The wall socket next to my desk is dead too."]
    fixes: ["Replaced the access point in {thing}.", "The switch port was in the wrong VLAN; corrected it.", "Extended the DHCP scope for {site}."]
  - name: links
    team: Network
    type: Alert
    weight: 3
    near: servers
    by: site
    alert: true
    things: [sw-core, rtr-wan, fw-edge]
    titles: ["Interface Gi0/{1|2|24} down on {thing}-{site}", "Packet loss above {5|20}% to {site}", "BGP neighbour lost on {thing}-{site}"]
    details: ["device={thing}-{site} check=icmp state=CRITICAL since {time}", "Circuit {number} has been unreachable since {time}."]
    fixes: ["The carrier repaired the circuit; traffic is back on the primary link.", "Replaced a failing optic on {thing}-{site}."]
  - name: accounts
    team: Identity
    type: Access
    weight: 5
    near: passwords
    by: thing
    things: [finance share, HR folder, project drive, engineering wiki, sales dashboard]
    titles: ["Access to the {thing}", "Permission denied on the {thing}", "New starter needs {accounts|the same rights as a colleague}"]
    details: ["I moved department and cannot open the {thing}.", "Please add me to the security group for the {thing}; approval attached.", "It worked last week, and now says access denied.", "Our contractor starts on Monday and has no account yet."]
    fixes: ["Added the user to the group for the {thing}.", "Created the account in Active Directory and copied the role.", "Restored the inherited permissions on the {thing}."]
  - name: mfa
    team: Identity
    type: Access
    weight: 4
    near: passwords
    by: thing
    things: [authenticator app, hardware token, single sign-on]
    titles: ["{MFA|2FA} code {rejected|not arriving}", "New phone, lost my {thing}", "Sign-in loops with {thing}"]
    details: ["I have a new phone and the {thing} no longer shows my account.", "After approving the push I land on the sign-in page again.", "The six-digit code is always refused.", "The page shows a SAML error with reference {number}."]
    fixes: ["Cleared the old registration and enrolled the {thing} again.", "Resynchronised the token's clock.", "Rolled over the SAML signing certificate."]
  - name: laptops
    team: Workplace
    type: Hardware
    weight: 7
    near: software
    by: site
    things: [laptop, docking station, monitor, keyboard, headset]
    titles: ["{thing} {broken|not working|not detected}", "Laptop {will not boot|overheats|shows a blue screen}", "Replacement {thing}", "笔记本电脑无法开机"]
    details: ["The {thing} stopped working this morning; asset tag A{number}.", "The battery lasts twenty minutes and the fan is very loud.", "The second screen flickers when docked.", "It asks for a BitLocker recovery key. I am at {site}."]
    fixes: ["Swapped the {thing} from stock at {site}.", "Updated the BIOS and the dock's firmware.", "Replaced the disk and reimaged the laptop."]
  - name: printers
    team: Workplace
    type: Hardware
    weight: 5
    near: wifi
    by: site
    things: [printer, label printer, scanner, plotter]
    titles: ["{thing} {offline|jammed|prints blank pages}", "Cannot print at {site}", "Drucker druckt nicht", "Imprimante en panne"]
    details: ["Jobs stay in the queue of PRN-{number}.", "The {thing} at {site} reports a paper jam, but there is none.", "Toner was changed and there are still streaks.", "Scans never arrive in my folder."]
    fixes: ["Cleared the print queue and restarted the spooler.", "Replaced the roller and the toner.", "Reinstalled the driver for the {thing}."]
  - name: mail
    team: Messaging
    type: Email
    weight: 6
    near: phishing
    by: thing
    things: [Outlook, the shared mailbox, my calendar, the distribution list]
    titles: ["{thing} {not syncing|not updating|missing items}", "Mails {bounce|stuck in outbox|arrive late}", "Mailbox {full|almost full}"]
    details: ["{thing} has shown nothing new since {time}.", "Customers get a delivery failure 550 5.7.1 when they write to us.", "Invitations vanish after I accept them.", "I cannot send on behalf of my manager any more."]
    fixes: ["Rebuilt the Outlook profile.", "Raised the mailbox quota and turned on the archive.", "Corrected the transport rule that held the messages."]
  - name: meetings
    team: Messaging
    type: Telephony
    weight: 3
    near: laptops
    by: thing
    things: [Teams, the desk phone, the conference room]
    titles: ["No {sound|video} in {thing}", "Calls {drop|go to voicemail} on {thing}", "Forward extension {number}"]
    details: ["Others hear an echo and my voice cuts out.", "The room display does not join the meeting.", "External callers get a busy tone."]
    fixes: ["Corrected the call routing for the extension.", "Updated the room system and paired it again."]
  - name: finance
    team: ERP
    type: ERP
    weight: 5
    near: orders
    by: thing
    things: [invoice, payment run, cost centre, expense report]
    titles: ["{thing} {blocked|cannot be posted|rejected} in SAP", "Posting period closed", "Wrong tax code on {thing}"]
    details: ["Document 51{number} fails with message F5{201|060|727}.", "The {thing} is stuck in the approval workflow.", "We need this for the month-end close.", "The ledger balance does not match the report."]
    fixes: ["Opened the posting period and reposted the {thing}.", "Corrected the account determination.", "Restarted the approval workflow."]
  - name: orders
    team: ERP
    type: ERP
    weight: 5
    near: finance
    by: thing
    things: [sales order, delivery note, purchase order, goods receipt]
    titles: ["Cannot {create|release|change} {thing} 45{number}", "{thing} {stuck|missing} in SAP", "Stock wrong for material M-{number}"]
    details: ["The truck is waiting at {site} and the {thing} will not go through.", "The price condition is missing for this customer.", "The IDoc from the warehouse is in status 51.", "The batch is locked by another user."]
    fixes: ["Reprocessed the IDoc and released the {thing}.", "Extended the material master to the plant.", "Removed a stale lock entry."]
  - name: jobs
    team: Operations
    type: Alert
    weight: 8
    near: databases
    by: job
    alert: true
    things: [scheduler]
    titles: ["{job} failed in the scheduler at {time}", "{job} {abended|is running late|ended with rc=8}"]
    details: ["job={job} host={host} status=FAILED started={time}", "{job} did not finish in its window; successors are on hold."]
    fixes: ["Reran {job} once its input file had arrived.", "Killed the hung step and restarted {job}.", "Moved {job} out of the backup window."]
  - name: servers
    team: Operations
    type: Alert
    weight: 5
    near: databases
    by: host
    alert: true
    things: [/var, /data, /tmp]
    titles: ["Disk {thing} at {91|95|99}% on {host}", "{CPU|Memory} high on {host}", "{host} is not responding", "Backup failed on {host}"]
    details: ["instance={host} severity={warning|critical} firing since {time}", "The threshold has been exceeded for 15 minutes on {host}."]
    fixes: ["Rotated the logs and extended {thing} on {host}.", "Restarted a leaking service on {host}.", "Removed old snapshots and reran the backup."]
  - name: databases
    team: Database
    type: Alert
    weight: 4
    near: servers
    by: host
    alert: true
    things: [ORA-00600, ORA-01653, ORA-12541]
    titles: ["{thing} on db-{host}", "Replication lag above {60|300}s on db-{host}", "Tablespace nearly full on db-{host}"]
    details: ["The alert log of db-{host} reports {thing} at {time}.", "instance=db-{host} sessions={number} waiting on locks"]
    fixes: ["Added a datafile to the tablespace.", "Ended the blocking session; the replica has caught up.", "Restarted the listener on db-{host}."]
  - name: reports
    team: Database
    type: Software
    weight: 3
    near: finance
    by: thing
    things: [sales report, stock extract, warehouse cube]
    titles: ["{thing} {times out|is very slow|shows old figures}", "Restore a table for the {thing}", "SQL query never finishes"]
    details: ["The query behind the {thing} used to take seconds.", "It ends with a deadlock error.", "Rows were deleted by mistake at about {time}."]
    fixes: ["Rebuilt an index and refreshed the statistics.", "Restored the table from last night's backup."]
  - name: phishing
    team: Security
    type: Security
    weight: 4
    near: mail
    by: thing
    things: [attachment, link, QR code]
    titles: ["Suspicious {mail|email|message}", "I clicked a strange {thing}", "{Virus|Malware} warning", "Is this phishing?"]
    details: ["A mail that claims to be from our director asks for gift cards.", "I opened the {thing} and typed my password before I noticed.", "The antivirus put a file in quarantine.", "Colleagues receive spam from my address."]
    fixes: ["Blocked the sender and purged the message from all mailboxes.", "Revoked the sessions, forced a new password and scanned the device."]
  - name: web
    team: Applications
    type: Software
    weight: 5
    near: reports
    by: thing
    things: [the web shop, the CRM, the intranet, the HR portal]
    titles: ["Error {500|502|404} in {thing}", "{thing} {is down|is slow|shows a blank page}", "Cannot {save|upload|search} in {thing}"]
    details: ["Since the last release {thing} throws an exception when I press save.", "See https://apps.example.com/item/{number} for an example.", "The form loses what I typed.", "It happens in every browser."]
    fixes: ["Rolled back the last release of {thing}.", "Fixed a null check and deployed the patch.", "Flushed the cache and rebuilt the search index."]

sites: [Lyon, Leeds, Austin, Pune, Porto, Osaka, Gdansk, Suzhou, Bremen, Quito, Cork, Perth, Turin, Accra, Malmo, Tartu]
hosts: [app, web, file, erp, etl, log]
jobs: [billing, payroll, stock, export, archive, forecast]
vagueTitles: ["Help{| please|!!}", "{Not working|Problem|Issue}{| again}", "{Urgent|URGENT}", "Question", "Call me back", "Same as last time", "System {slow|error}"]
vagueDetails: ["It does not work.", "See the screenshot.", "Nothing I try helps.", "Please call me on extension {number}."]
asides: ["I have already restarted twice.", "This is urgent, I cannot work.", "My colleague has the same problem.", "No hurry.", "It started around {time}.", "I am in the {site} office until five.", "Sorry if this is the wrong queue."]
greetings: ["Hi,", "Hello team,", "Dear support,", "Good morning,"]
headers: ["From: {reporter}@example.com\nSent: {time}\nTo: helpdesk@example.com", "received from: {reporter}@example.com"]
footers:
  - "{Kind regards|Best|Thanks},\n{reporter}\nExample Ltd, {site}\nTel. +1 555 01{1|4|7}{2|5|8}"
  - "Sent from my phone"
  - "[cid:image00{1|2}.png@01D{number}]"
  - "This message is confidential. If you are not its intended recipient, please delete it and tell the sender."
  - "On Monday, helpdesk@example.com wrote:\n> Your earlier request has been closed.\n> Please rate our service."
handovers: ["Not ours. Over to {team}.", "Checked our side and found nothing; {next} knows this best.", "Wrong queue.", "Called the user: this is really about {topic}.", "Looks like {topic}, passing it to {team}."]
firstNames: [ana, bo, chen, dara, emil, fatima, goran, hana, ivan, jade, kofi, lena, mateo, nadia, omar, priya, quinn, rosa, sven, tariq, uma, viktor, wei, ximena, yuki, zoe, arjun, bruna, carl, dina, eli, freya, gil, hugo, ines, jon, kira]
lastNames: [moreau, okafor, lindqvist, tanaka, silva, novak, haddad, becker, rao, murphy, costa, zhang, petrov, mensah, rossi, kowalski, diaz, larsen, yilmaz, nguyen, fischer, amari, walsh, ito, duarte, varga, osei, klein, mehta, berg, soto]
