# Three secure sites. After mvn package:
#   docker compose -f deploy/compose.yaml up -d --build
#   docker compose -f deploy/compose.yaml exec site1 agora sql
name: agora

x-site: &site
  build: .
  restart: unless-stopped
  stop_grace_period: 30s

services:
  site1:
    <<: *site
    environment:
      SITE: site1
      GUESTS: site2 site3
      AGORA_URL: "jdbc:agora://site1:7401?tls_certificate=/var/lib/agora/admin/admin.pem\
        &tls_key=/var/lib/agora/admin/admin.key&tls_authority=/var/lib/agora/admin/authority.pem"
    ports: ["127.0.0.1:7501:7501"]
    volumes: [site1:/var/lib/agora, invitations:/invitations]
  site2:
    <<: *site
    environment: {SITE: site2, INVITED: "yes"}
    volumes: [site2:/var/lib/agora, invitations:/invitations]
  site3:
    <<: *site
    environment: {SITE: site3, INVITED: "yes"}
    volumes: [site3:/var/lib/agora, invitations:/invitations]

volumes:
  site1:
  site2:
  site3:
  invitations:
